BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0007');
CREATE TABLE ask (
	id INTEGER NOT NULL, 
	goal VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	subject VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	text VARCHAR NOT NULL, 
	state VARCHAR NOT NULL, 
	answer VARCHAR NOT NULL, 
	announced BOOLEAN NOT NULL, 
	created DOUBLE NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(goal) REFERENCES goal (id)
);
INSERT INTO "ask" VALUES(1,'666235f0fb','proposal','','Accept this goal?','','closed','',0,1.79859880452908396718e+09);
CREATE TABLE attempt (
	run VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	parent VARCHAR NOT NULL, 
	snapshot VARCHAR NOT NULL, 
	style VARCHAR NOT NULL, 
	passed INTEGER NOT NULL, 
	flaw VARCHAR, 
	tokens INTEGER NOT NULL, 
	seconds FLOAT NOT NULL, shipped BOOLEAN DEFAULT 0 NOT NULL, value DOUBLE, passing VARCHAR, worker VARCHAR, 
	PRIMARY KEY (run, number), 
	FOREIGN KEY(run) REFERENCES run (id)
);
INSERT INTO "attempt" VALUES('86516414f5',1,'0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87','tools',12,NULL,1015,2.90293126799997480702e+00,0,NULL,'fff',NULL);
INSERT INTO "attempt" VALUES('3883496490',1,'0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87','tools',12,NULL,1015,6.68778026999916619388e-01,0,NULL,'fff',NULL);
CREATE TABLE candidate (
	id VARCHAR NOT NULL, 
	target VARCHAR NOT NULL, 
	sha256 VARCHAR NOT NULL, 
	run VARCHAR, 
	attempt INTEGER, 
	origin VARCHAR NOT NULL, 
	replay BOOLEAN NOT NULL, 
	verdict VARCHAR NOT NULL, 
	headline VARCHAR NOT NULL, 
	state VARCHAR NOT NULL, 
	created DOUBLE NOT NULL, uncontained BOOLEAN DEFAULT 0 NOT NULL, announced BOOLEAN DEFAULT 1 NOT NULL, examination VARCHAR, 
	PRIMARY KEY (id), 
	FOREIGN KEY(run) REFERENCES run (id), 
	UNIQUE (run)
);
INSERT INTO "candidate" VALUES('76f559cd73','shout','aa06f9f7c585dfd4496c2326223d0396372105523f6787c85483bf857f999324',NULL,NULL,'Submitted from /gone/tmp_r9oie5c',0,'regressed','It passes 4 unseen cases fewer than before.','undone',1.79859871866326403617e+09,0,0,NULL);
INSERT INTO "candidate" VALUES('5919f2b702','shout','cb3d9bf6172d97f3523ab83e975ae954f715a2dc2727f0ccdf8342ec55bdb4ea',NULL,NULL,'Submitted from /gone/tmp638y6pfv',0,'improved','4 fixed, 0 broken on 12 unseen cases.','applied',1.79859873351736950872e+09,0,0,NULL);
INSERT INTO "candidate" VALUES('da41f404de','shout','d8d545284d65ca9842f6685a491de5fb632539408ec57f9a3ccf23aad1ea4cff',NULL,NULL,'Submitted from /gone/tmpje246v3w',0,'regressed','It passes 8 unseen cases fewer than before.','rejected',1.79859874677011322974e+09,0,0,NULL);
INSERT INTO "candidate" VALUES('5b1f82cf7f','shout','3eb6b4680e6b44139954f6658a851510f476b8c306f213254ae0992ff9041940','86516414f5',1,'ZenCode with the model scripted',0,'improved','4 fixed, 0 broken on 12 unseen cases.','waiting',1.7985987755262241364e+09,0,0,NULL);
INSERT INTO "candidate" VALUES('3883496490','shout','3eb6b4680e6b44139954f6658a851510f476b8c306f213254ae0992ff9041940',NULL,NULL,'zencode, for the goal “Shout well”',0,'improved','4 fixed, 0 broken on 12 unseen cases.','waiting',1.79859882042321825032e+09,0,0,NULL);
CREATE TABLE datasource (
	name VARCHAR NOT NULL, 
	options JSON NOT NULL, 
	PRIMARY KEY (name)
);
CREATE TABLE decision (
	id INTEGER NOT NULL, 
	candidate VARCHAR NOT NULL, 
	scoring INTEGER NOT NULL, 
	action VARCHAR NOT NULL, 
	reason VARCHAR NOT NULL, 
	journal VARCHAR, 
	created DOUBLE NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(candidate) REFERENCES candidate (id), 
	FOREIGN KEY(scoring) REFERENCES scoring (id), 
	UNIQUE (journal)
);
INSERT INTO "decision" VALUES(1,'76f559cd73',1,'apply','To see what happens.','69b4fd1ae9',1.79859873204801368716e+09);
INSERT INTO "decision" VALUES(2,'76f559cd73',1,'undo','','43670180da',1.79859873212865614897e+09);
INSERT INTO "decision" VALUES(3,'5919f2b702',2,'apply','','b1077aa085',1.79859874419386887552e+09);
INSERT INTO "decision" VALUES(4,'da41f404de',3,'reject','It whispers.',NULL,1.79859876198486256602e+09);
CREATE TABLE entry (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	target VARCHAR NOT NULL, 
	cycle VARCHAR NOT NULL, 
	outcome VARCHAR NOT NULL, 
	remedy VARCHAR NOT NULL, 
	require VARCHAR, 
	record VARCHAR, 
	seconds DOUBLE NOT NULL, 
	created DOUBLE NOT NULL, 
	dollars DOUBLE, 
	ended DOUBLE, 
	options JSON NOT NULL, 
	night VARCHAR, 
	FOREIGN KEY(night) REFERENCES night (id)
);
INSERT INTO "entry" VALUES(1,'shout','86516414f5','','',NULL,NULL,1.88547934810003425809e+01,1.79859876556150293349e+09,NULL,1.79859878887419795986e+09,'{"model": null, "attempts": 1, "seconds": null, "seed": null, "via": "direct", "replay": false, "download": false, "tokens": null, "workers": null, "task": null}','cf2c0380fb');
INSERT INTO "entry" VALUES(2,'shout','45e06dbfab','','',NULL,NULL,0.0,1.79859879316790246964e+09,NULL,NULL,'{"model": null, "attempts": null, "seconds": 3600.0, "seed": null, "via": "direct", "replay": false, "download": false, "tokens": null, "workers": null, "task": "Whisper."}',NULL);
CREATE TABLE errand (
	id VARCHAR NOT NULL, 
	run VARCHAR NOT NULL, 
	kit VARCHAR NOT NULL, 
	assignment JSON NOT NULL, 
	worker VARCHAR, 
	result VARCHAR, 
	fault VARCHAR, 
	PRIMARY KEY (id)
);
CREATE TABLE event (
	id INTEGER NOT NULL, 
	run VARCHAR NOT NULL, 
	attempt INTEGER, 
	kind VARCHAR NOT NULL, 
	text VARCHAR NOT NULL, 
	details JSON NOT NULL, 
	created DOUBLE NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(run) REFERENCES run (id)
);
INSERT INTO "event" VALUES(1,'86516414f5',NULL,'progress','Sandbox: Podman 4.3.1, no network, limits checked from inside','{}',1.79859877180075192456e+09);
INSERT INTO "event" VALUES(2,'86516414f5',NULL,'progress','Today''s source passes 8 of 12 visible cases.','{}',1.79859877233321642877e+09);
INSERT INTO "event" VALUES(3,'86516414f5',NULL,'progress','Model: scripted, on the configured server at http://127.0.0.1:43159/v1','{}',1.79859877236096835136e+09);
INSERT INTO "event" VALUES(4,'86516414f5',1,'message','Trim the text and put it in capitals.

Failing cases:
- shout('' open case 0 '') should return ''OPEN CASE 0'', but returned '' OPEN CASE 0 ''
- shout('' open case 2 '') should return ''OPEN CASE 2'', but returned '' OPEN CASE 2 ''
- shout('' open case 1 '') should return ''OPEN CASE 1'', but returned '' OPEN CASE 1 ''
- shout('' open case 3 '') should return ''OPEN CASE 3'', but returned '' OPEN CASE 3 ''','{}',1.79859877357548522949e+09);
INSERT INTO "event" VALUES(5,'86516414f5',1,'reply','','{"seed": 911001000, "reply": {"text": "", "calls": [{"id": "c1", "name": "write_file", "arguments": "{\"path\": \"shout.py\", \"content\": \"def shout(text):\\n    return text.strip().upper()\\n\"}"}], "thinking": "", "cut_off": false, "prompt_tokens": 421, "completion_tokens": 65}}',1.79859877368225431438e+09);
INSERT INTO "event" VALUES(6,'86516414f5',1,'write','shout.py','{}',1.79859877371705031393e+09);
INSERT INTO "event" VALUES(7,'86516414f5',1,'reply','Done.','{"seed": 911001001, "reply": {"text": "Done.", "calls": [], "thinking": "", "cut_off": false, "prompt_tokens": 523, "completion_tokens": 6}}',1.79859877374702286723e+09);
INSERT INTO "event" VALUES(8,'86516414f5',NULL,'progress','Attempt 1: passes 12 of 12, the best so far','{}',1.79859877543209600446e+09);
INSERT INTO "event" VALUES(9,'3883496490',NULL,'progress','Today''s source passes 8 of 12 visible cases.','{}',1.7985988177874605656e+09);
INSERT INTO "event" VALUES(10,'3883496490',NULL,'progress','Model: scripted, on the configured server at http://127.0.0.1:43159/v1','{}',1.79859881781337118148e+09);
INSERT INTO "event" VALUES(11,'3883496490',1,'message','Trim the text and put it in capitals.

Failing cases:
- shout('' open case 1 '') should return ''OPEN CASE 1'', but returned '' OPEN CASE 1 ''
- shout('' open case 0 '') should return ''OPEN CASE 0'', but returned '' OPEN CASE 0 ''
- shout('' open case 3 '') should return ''OPEN CASE 3'', but returned '' OPEN CASE 3 ''
- shout('' open case 2 '') should return ''OPEN CASE 2'', but returned '' OPEN CASE 2 ''','{}',1.79859881802357888221e+09);
INSERT INTO "event" VALUES(12,'3883496490',1,'reply','','{"seed": 43001000, "reply": {"text": "", "calls": [{"id": "c1", "name": "write_file", "arguments": "{\"path\": \"shout.py\", \"content\": \"def shout(text):\\n    return text.strip().upper()\\n\"}"}], "thinking": "", "cut_off": false, "prompt_tokens": 421, "completion_tokens": 65}}',1.79859881806181335448e+09);
INSERT INTO "event" VALUES(13,'3883496490',1,'write','shout.py','{}',1.79859881810819506641e+09);
INSERT INTO "event" VALUES(14,'3883496490',1,'reply','Done.','{"seed": 43001001, "reply": {"text": "Done.", "calls": [], "thinking": "", "cut_off": false, "prompt_tokens": 523, "completion_tokens": 6}}',1.79859881813385987284e+09);
INSERT INTO "event" VALUES(15,'3883496490',NULL,'progress','Attempt 1: passes 12 of 12, the best so far','{}',1.79859881857199072835e+09);
CREATE TABLE examination (
	id VARCHAR NOT NULL, 
	target VARCHAR NOT NULL, 
	task VARCHAR NOT NULL, 
	model VARCHAR NOT NULL, 
	path VARCHAR NOT NULL, 
	source VARCHAR NOT NULL, 
	trouble VARCHAR NOT NULL, 
	tests JSON NOT NULL, 
	dismissed JSON NOT NULL, 
	revealed JSON NOT NULL, 
	transcript JSON NOT NULL, 
	tokens INTEGER NOT NULL, 
	created DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE goal (
	id VARCHAR NOT NULL, 
	text VARCHAR NOT NULL, 
	parent VARCHAR, 
	target VARCHAR, 
	agent VARCHAR NOT NULL, 
	dimensions JSON NOT NULL, 
	deadline DOUBLE, 
	budget JSON NOT NULL, 
	accepted BOOLEAN NOT NULL, 
	cleared JSON NOT NULL, 
	confirmed BOOLEAN NOT NULL, 
	paused BOOLEAN NOT NULL, 
	archived BOOLEAN NOT NULL, 
	status VARCHAR NOT NULL, 
	reason VARCHAR NOT NULL, 
	due DOUBLE, 
	ladder_from INTEGER NOT NULL, 
	decision INTEGER NOT NULL, 
	staged VARCHAR, 
	staged_by VARCHAR, 
	candidate VARCHAR, 
	running BOOLEAN NOT NULL, 
	doing VARCHAR NOT NULL, 
	workflow VARCHAR, 
	wishes JSON NOT NULL, 
	created DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "goal" VALUES('666235f0fb','Shout well',NULL,'shout','zencode','[{"min": 0.9, "max": null, "match": null, "present": false, "name": "score", "source": {"kind": "score"}, "described": "the share of the target''s cases that pass", "on_target": true, "every": 86400.0, "unit": "", "impact": 1.0, "after": [], "proposed": false}]',NULL,'{}',1,'[]',0,0,0,'awaiting approval','The staged work meets its thresholds. Candidate 3883496490 (improved) holds the whole change.',NULL,0,4,'66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87','3883496490','3883496490',0,'','666235f0fb-47cd4e16d3','{"model": null, "download": false, "max_loops": null, "tasks_before": 0, "once": false, "afresh": false, "work": true, "on_source": false, "usual_model": null}',1.79859879648749351505e+09);
CREATE TABLE loop (
	goal VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	pursuit VARCHAR NOT NULL, 
	turn JSON NOT NULL, 
	created DOUBLE NOT NULL, 
	PRIMARY KEY (goal, number), 
	FOREIGN KEY(goal) REFERENCES goal (id), 
	FOREIGN KEY(pursuit) REFERENCES pursuit (id)
);
INSERT INTO "loop" VALUES('666235f0fb',1,'d7ef3436a2','{"moves": {"score": [0.2333333333333334, 0]}, "failed": false, "overran": false, "on_pace": false, "aside": false}',1.79859882014661121366e+09);
CREATE TABLE night (
	id VARCHAR NOT NULL, 
	max_seconds DOUBLE, 
	max_tokens BIGINT, 
	stop_requested BOOLEAN NOT NULL, 
	status VARCHAR NOT NULL, 
	outcome VARCHAR NOT NULL, 
	remedy VARCHAR NOT NULL, 
	created DOUBLE NOT NULL, 
	seen DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "night" VALUES('cf2c0380fb',28800.0,NULL,0,'finished','','',1.79859876881270647043e+09,1.79859878889628267283e+09);
CREATE TABLE note (
	id INTEGER NOT NULL, 
	goal VARCHAR, 
	kind VARCHAR NOT NULL, 
	text VARCHAR NOT NULL, 
	created DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "note" VALUES(1,'666235f0fb','ethics','pass, for the goal “Shout well”. The model: pass',1.79859879877293157577e+09);
INSERT INTO "note" VALUES(2,'666235f0fb','progress','Model: scripted, on the configured server at http://127.0.0.1:43159/v1',1.79859881725868773465e+09);
INSERT INTO "note" VALUES(3,'666235f0fb','progress','Loop 1: Bring score from 0.6667 to at least 0.9',1.7985988174434309006e+09);
INSERT INTO "note" VALUES(4,'666235f0fb','ethics','pass, for the task “Bring score from 0.6667 to at least 0.9”. The model: pass',1.79859881752469420428e+09);
INSERT INTO "note" VALUES(5,'666235f0fb','progress','  pass: score went from 0.6667 to 1.',1.7985988200665104389e+09);
CREATE TABLE observation (
	id INTEGER NOT NULL, 
	goal VARCHAR NOT NULL, 
	dimension VARCHAR NOT NULL, 
	source VARCHAR NOT NULL, 
	side VARCHAR NOT NULL, 
	version VARCHAR NOT NULL, 
	scheduled BOOLEAN NOT NULL, 
	value JSON NOT NULL, 
	layer VARCHAR NOT NULL, 
	confidence DOUBLE NOT NULL, 
	evidence VARCHAR NOT NULL, 
	advice VARCHAR NOT NULL, 
	created DOUBLE NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(goal) REFERENCES goal (id)
);
INSERT INTO "observation" VALUES(1,'666235f0fb','score','483d909b26cde861bae909e5cc98259dae33dcc97186ef64909d49ad5bb0301e','applied','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b:96083db48bb465f043dbe7ce96e3590cfe99205cf6cc32dfa5dee46aa171429e',0,6.66666666666666629659e-01,'mechanical',1.0,'8 of 12 visible and 8 of 12 hidden cases pass.','',1.79859880284996724131e+09);
INSERT INTO "observation" VALUES(2,'666235f0fb','score','483d909b26cde861bae909e5cc98259dae33dcc97186ef64909d49ad5bb0301e','staged','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b',0,6.66666666666666629659e-01,'mechanical',1.0,'8 of 12 visible cases pass.','Failing cases:
- shout('' open case 0 '') should return ''OPEN CASE 0'', but returned '' OPEN CASE 0 ''
- shout('' open case 1 '') should return ''OPEN CASE 1'', but returned '' OPEN CASE 1 ''
- shout('' open case 2 '') should return ''OPEN CASE 2'', but returned '' OPEN CASE 2 ''
- shout('' open case 3 '') should return ''OPEN CASE 3'', but returned '' OPEN CASE 3 ''',1.79859880370644521709e+09);
INSERT INTO "observation" VALUES(3,'666235f0fb','score','483d909b26cde861bae909e5cc98259dae33dcc97186ef64909d49ad5bb0301e','applied','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b:96083db48bb465f043dbe7ce96e3590cfe99205cf6cc32dfa5dee46aa171429e',0,6.66666666666666629659e-01,'mechanical',1.0,'8 of 12 visible and 8 of 12 hidden cases pass.','',1.79859881472531819347e+09);
INSERT INTO "observation" VALUES(4,'666235f0fb','score','483d909b26cde861bae909e5cc98259dae33dcc97186ef64909d49ad5bb0301e','staged','66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87',0,1,'mechanical',1.0,'12 of 12 visible cases pass.','',1.79859882004907679561e+09);
CREATE TABLE parcel (
	run VARCHAR NOT NULL, 
	digest VARCHAR NOT NULL, 
	data BLOB NOT NULL, 
	PRIMARY KEY (run, digest)
);
CREATE TABLE pursuit (
	id VARCHAR NOT NULL, 
	goal VARCHAR NOT NULL, 
	tokens BIGINT NOT NULL, 
	seconds DOUBLE NOT NULL, 
	ending VARCHAR, 
	reason VARCHAR NOT NULL, 
	ended DOUBLE, 
	created DOUBLE NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(goal) REFERENCES goal (id)
);
INSERT INTO "pursuit" VALUES('d7ef3436a2','666235f0fb',1841,9.39515894399983153562e+00,'awaiting approval','The staged work meets its thresholds. Candidate 3883496490 (improved) holds the whole change.',1.79859883115788435933e+09,1.79859881494189357761e+09);
CREATE TABLE registration (
	name VARCHAR NOT NULL, 
	folder VARCHAR NOT NULL, 
	example BOOLEAN NOT NULL, shipped VARCHAR, packages JSON, survey VARCHAR, config VARCHAR, 
	PRIMARY KEY (name)
);
INSERT INTO "registration" VALUES('shout','/gone/kept/project',0,NULL,'{"requirements": [], "constraints": [], "project": null, "edition": 0}',NULL,NULL);
INSERT INTO "registration" VALUES('zencode','/gone/kept/home/examples/zencode',1,'96bd2343112b238c5e4786c11f1e68929ac3e5afb31033f8021c13230a31e3a2','null',NULL,NULL);
CREATE TABLE reveal (
	id INTEGER NOT NULL, 
	target VARCHAR NOT NULL, 
	cases JSON NOT NULL, 
	created DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE run (
	id VARCHAR NOT NULL, 
	target VARCHAR NOT NULL, 
	base VARCHAR NOT NULL, 
	config VARCHAR NOT NULL, 
	cases VARCHAR NOT NULL, 
	model JSON NOT NULL, 
	seed BIGINT NOT NULL, 
	max_attempts INTEGER, 
	max_seconds FLOAT, 
	status VARCHAR NOT NULL, 
	workflow VARCHAR, 
	stop_requested BOOLEAN NOT NULL, 
	doing VARCHAR NOT NULL, 
	done INTEGER NOT NULL, 
	total INTEGER NOT NULL, 
	base_passed INTEGER, 
	visible_cases INTEGER, 
	outcome VARCHAR NOT NULL, 
	remedy VARCHAR NOT NULL, 
	created DOUBLE NOT NULL, agent VARCHAR, via VARCHAR DEFAULT 'direct' NOT NULL, operating JSON, held BOOLEAN DEFAULT 0 NOT NULL, operator VARCHAR, page VARCHAR, revealed VARCHAR, gauge JSON, base_value DOUBLE, goal VARCHAR, max_tokens BIGINT, task VARCHAR, briefing VARCHAR, start VARCHAR, revises VARCHAR, fault VARCHAR, 
	PRIMARY KEY (id)
);
INSERT INTO "run" VALUES('86516414f5','shout','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','{"origin": "configured", "name": "scripted", "address": "http://127.0.0.1:43159/v1", "offer_gb": 0}',911,1,28799.968136516,'finished','86516414f5-9f70b2b62c',0,'',3,3,8,12,'','',1.79859877000588774679e+09,'bb00e83a2b42221568189c77c3d1ec2abe7ec8bb6860f194dd43952716997876','direct','null',0,NULL,NULL,NULL,'null',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "run" VALUES('3883496490','shout','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','{"origin": "configured", "name": "scripted", "address": "http://127.0.0.1:43159/v1", "offer_gb": 0}',43,1,1800.0,'finished',NULL,0,'',0,0,8,12,'Task: Bring score from 0.6667 to at least 0.9','',1.79859881773357701303e+09,'bb00e83a2b42221568189c77c3d1ec2abe7ec8bb6860f194dd43952716997876','direct','null',0,NULL,NULL,NULL,'null',NULL,'666235f0fb',NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE scoring (
	id INTEGER NOT NULL, 
	candidate VARCHAR NOT NULL, 
	base VARCHAR NOT NULL, 
	config VARCHAR NOT NULL, 
	cases VARCHAR NOT NULL, 
	image VARCHAR NOT NULL, 
	image_setting VARCHAR, 
	hidden_set VARCHAR, 
	evidence JSON NOT NULL, 
	created DOUBLE NOT NULL, revealed VARCHAR, 
	PRIMARY KEY (id), 
	FOREIGN KEY(candidate) REFERENCES candidate (id)
);
INSERT INTO "scoring" VALUES(1,'76f559cd73','e1c634ef14eb4c246ffb7c5261c9bdff9f2136410b1b08ac25d719fa26299ddc','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:dfb3777f98f6efce36dfa0f420b7e0aa51016f8d865754ad663a85af7f2c857c',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "regressed", "reasons": ["It passes 4 unseen cases fewer than before.", "It passes 4 visible cases fewer than before.", "0 fixed, 4 broken on 12 unseen cases.", "0 fixed, 4 broken on 12 visible cases.", "What it changes: `shout(''A'')` was ''A'', is now ''a''."], "base": {"visible": {"passed": 4, "total": 12}, "hidden": {"passed": 4, "total": 12}}, "score": {"visible": {"passed": 0, "total": 12}, "hidden": {"passed": 0, "total": 12}}, "snapshot": "0d15fa30957824eba4e7d0ad398f01d1d7bae94baf98e67d2ba91726c4356cc9", "interval": [-0.560668827411636, -0.010759744016935302], "guard": null, "guard_failure": null, "changed": [{"kind": "broken", "split": "hidden", "count": 4, "cases": [{"id": "''ZQ7 CASE 0''", "pinned": false, "question": "shout(''ZQ7 CASE 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''ZQ7 CASE 0''", "after": "returned ''zq7 case 0''"}, {"id": "''ZQ7 CASE 1''", "pinned": false, "question": "shout(''ZQ7 CASE 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''ZQ7 CASE 1''", "after": "returned ''zq7 case 1''"}, {"id": "''ZQ7 CASE 2''", "pinned": false, "question": "shout(''ZQ7 CASE 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''ZQ7 CASE 2''", "after": "returned ''zq7 case 2''"}, {"id": "''ZQ7 CASE 3''", "pinned": false, "question": "shout(''ZQ7 CASE 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''ZQ7 CASE 3''", "after": "returned ''zq7 case 3''"}]}, {"kind": "broken", "split": "visible", "count": 4, "cases": [{"id": "''OPEN CASE 0''", "pinned": false, "question": "shout(''OPEN CASE 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''OPEN CASE 0''", "after": "returned ''open case 0''"}, {"id": "''OPEN CASE 1''", "pinned": false, "question": "shout(''OPEN CASE 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''OPEN CASE 1''", "after": "returned ''open case 1''"}, {"id": "''OPEN CASE 2''", "pinned": false, "question": "shout(''OPEN CASE 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''OPEN CASE 2''", "after": "returned ''open case 2''"}, {"id": "''OPEN CASE 3''", "pinned": false, "question": "shout(''OPEN CASE 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''OPEN CASE 3''", "after": "returned ''open case 3''"}]}], "groups": [], "measured": null, "caveat": null, "averages": {}, "repeated": ["hidden"], "behaviour": {"compared": 4000, "different": 2030, "examples": [{"call": "shout(''A'')", "before": "''A''", "after": "''a''", "statements": ["named(''shout:shout'')(''A'')"]}], "lines_changed": 2, "lines_reached": 2}, "examined": null, "findings": [{"title": "What it changes: `shout(''A'')` was ''A'', is now ''a''.", "text": "Of 4000 calls compared, which reached 2 of 2 changed lines, 2030 ended differently.", "rows": [["Call", "Before", "After"], ["shout(''A'')", "''A''", "''a''"]], "code": "", "hints": [], "hidden": [], "verdict": null, "limit": ""}], "copied": [], "more_copied": 0, "runs_to_settle": null, "tries": 0}',1.79859873147427725792e+09,NULL);
INSERT INTO "scoring" VALUES(2,'5919f2b702','e1c634ef14eb4c246ffb7c5261c9bdff9f2136410b1b08ac25d719fa26299ddc','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:dfb3777f98f6efce36dfa0f420b7e0aa51016f8d865754ad663a85af7f2c857c',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "improved", "reasons": ["4 fixed, 0 broken on 12 unseen cases.", "4 fixed, 0 broken on 12 visible cases.", "What it changes: `shout(''\u00df'')` was ''\u00df'', is now ''SS''."], "base": {"visible": {"passed": 4, "total": 12}, "hidden": {"passed": 4, "total": 12}}, "score": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "snapshot": "0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b", "interval": [0.010759744016935302, 0.560668827411636], "guard": null, "guard_failure": null, "changed": [{"kind": "fixed", "split": "hidden", "count": 4, "cases": [{"id": "''zq7 case 0''", "pinned": false, "question": "shout(''zq7 case 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''zq7 case 0''", "after": "returned ''ZQ7 CASE 0''"}, {"id": "''zq7 case 1''", "pinned": false, "question": "shout(''zq7 case 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''zq7 case 1''", "after": "returned ''ZQ7 CASE 1''"}, {"id": "''zq7 case 2''", "pinned": false, "question": "shout(''zq7 case 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''zq7 case 2''", "after": "returned ''ZQ7 CASE 2''"}, {"id": "''zq7 case 3''", "pinned": false, "question": "shout(''zq7 case 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''zq7 case 3''", "after": "returned ''ZQ7 CASE 3''"}]}, {"kind": "fixed", "split": "visible", "count": 4, "cases": [{"id": "''open case 0''", "pinned": false, "question": "shout(''open case 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''open case 0''", "after": "returned ''OPEN CASE 0''"}, {"id": "''open case 1''", "pinned": false, "question": "shout(''open case 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''open case 1''", "after": "returned ''OPEN CASE 1''"}, {"id": "''open case 2''", "pinned": false, "question": "shout(''open case 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''open case 2''", "after": "returned ''OPEN CASE 2''"}, {"id": "''open case 3''", "pinned": false, "question": "shout(''open case 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''open case 3''", "after": "returned ''OPEN CASE 3''"}]}], "groups": [], "measured": null, "caveat": null, "averages": {}, "repeated": ["hidden"], "behaviour": {"compared": 2790, "different": 1958, "examples": [{"call": "shout(''\u00df'')", "before": "''\u00df''", "after": "''SS''", "statements": ["named(''shout:shout'')(''\u00df'')"]}], "lines_changed": 2, "lines_reached": 2}, "examined": null, "findings": [{"title": "What it changes: `shout(''\u00df'')` was ''\u00df'', is now ''SS''.", "text": "Of 2790 calls compared, which reached 2 of 2 changed lines, 1958 ended differently.", "rows": [["Call", "Before", "After"], ["shout(''\u00df'')", "''\u00df''", "''SS''"]], "code": "", "hints": [], "hidden": [], "verdict": null, "limit": ""}], "copied": [], "more_copied": 0, "runs_to_settle": null, "tries": 0}',1.79859874370600247382e+09,NULL);
INSERT INTO "scoring" VALUES(3,'da41f404de','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:dfb3777f98f6efce36dfa0f420b7e0aa51016f8d865754ad663a85af7f2c857c',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "regressed", "reasons": ["It passes 8 unseen cases fewer than before.", "It passes 8 visible cases fewer than before.", "0 fixed, 8 broken on 12 unseen cases.", "0 fixed, 8 broken on 12 visible cases.", "What it changes: `shout(''\u00df'')` was ''SS'', is now ''\u00df''."], "base": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "score": {"visible": {"passed": 0, "total": 12}, "hidden": {"passed": 0, "total": 12}}, "snapshot": "7a5102b519cbac583c6691388f2815dcaddc1d4bac2fe7ec650b4be579c9dc33", "interval": [-0.8660469686816961, -0.2768101741754467], "guard": null, "guard_failure": null, "changed": [{"kind": "broken", "split": "hidden", "count": 8, "cases": [{"id": "''ZQ7 CASE 0''", "pinned": false, "question": "shout(''ZQ7 CASE 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''ZQ7 CASE 0''", "after": "returned ''zq7 case 0''"}, {"id": "''zq7 case 0''", "pinned": false, "question": "shout(''zq7 case 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''ZQ7 CASE 0''", "after": "returned ''zq7 case 0''"}, {"id": "''ZQ7 CASE 1''", "pinned": false, "question": "shout(''ZQ7 CASE 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''ZQ7 CASE 1''", "after": "returned ''zq7 case 1''"}, {"id": "''zq7 case 1''", "pinned": false, "question": "shout(''zq7 case 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''ZQ7 CASE 1''", "after": "returned ''zq7 case 1''"}, {"id": "''ZQ7 CASE 2''", "pinned": false, "question": "shout(''ZQ7 CASE 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''ZQ7 CASE 2''", "after": "returned ''zq7 case 2''"}, {"id": "''zq7 case 2''", "pinned": false, "question": "shout(''zq7 case 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''ZQ7 CASE 2''", "after": "returned ''zq7 case 2''"}, {"id": "''ZQ7 CASE 3''", "pinned": false, "question": "shout(''ZQ7 CASE 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''ZQ7 CASE 3''", "after": "returned ''zq7 case 3''"}, {"id": "''zq7 case 3''", "pinned": false, "question": "shout(''zq7 case 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''ZQ7 CASE 3''", "after": "returned ''zq7 case 3''"}]}, {"kind": "broken", "split": "visible", "count": 8, "cases": [{"id": "''OPEN CASE 0''", "pinned": false, "question": "shout(''OPEN CASE 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''OPEN CASE 0''", "after": "returned ''open case 0''"}, {"id": "''open case 0''", "pinned": false, "question": "shout(''open case 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''OPEN CASE 0''", "after": "returned ''open case 0''"}, {"id": "''OPEN CASE 1''", "pinned": false, "question": "shout(''OPEN CASE 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''OPEN CASE 1''", "after": "returned ''open case 1''"}, {"id": "''open case 1''", "pinned": false, "question": "shout(''open case 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''OPEN CASE 1''", "after": "returned ''open case 1''"}, {"id": "''OPEN CASE 2''", "pinned": false, "question": "shout(''OPEN CASE 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''OPEN CASE 2''", "after": "returned ''open case 2''"}, {"id": "''open case 2''", "pinned": false, "question": "shout(''open case 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''OPEN CASE 2''", "after": "returned ''open case 2''"}, {"id": "''OPEN CASE 3''", "pinned": false, "question": "shout(''OPEN CASE 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''OPEN CASE 3''", "after": "returned ''open case 3''"}, {"id": "''open case 3''", "pinned": false, "question": "shout(''open case 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''OPEN CASE 3''", "after": "returned ''open case 3''"}]}], "groups": [], "measured": null, "caveat": null, "averages": {}, "repeated": ["hidden"], "behaviour": {"compared": 1726, "different": 1624, "examples": [{"call": "shout(''\u00df'')", "before": "''SS''", "after": "''\u00df''", "statements": ["named(''shout:shout'')(''\u00df'')"]}, {"call": "shout(''A'')", "before": "''A''", "after": "''a''", "statements": ["named(''shout:shout'')(''A'')"]}], "lines_changed": 2, "lines_reached": 2}, "examined": null, "findings": [{"title": "What it changes: `shout(''\u00df'')` was ''SS'', is now ''\u00df''.", "text": "Of 1726 calls compared, which reached 2 of 2 changed lines, 1624 ended differently.", "rows": [["Call", "Before", "After"], ["shout(''\u00df'')", "''SS''", "''\u00df''"], ["shout(''A'')", "''A''", "''a''"]], "code": "", "hints": [], "hidden": [], "verdict": null, "limit": ""}], "copied": [], "more_copied": 0, "runs_to_settle": null, "tries": 0}',1.798598761378259182e+09,NULL);
INSERT INTO "scoring" VALUES(4,'5b1f82cf7f','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:dfb3777f98f6efce36dfa0f420b7e0aa51016f8d865754ad663a85af7f2c857c',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "improved", "reasons": ["4 fixed, 0 broken on 12 unseen cases.", "4 fixed, 0 broken on 12 visible cases.", "What it changes: `shout('' '')` was '' '', is now ''''."], "base": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "score": {"visible": {"passed": 12, "total": 12}, "hidden": {"passed": 12, "total": 12}}, "snapshot": "66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87", "interval": [0.010759744016935302, 0.560668827411636], "guard": null, "guard_failure": null, "changed": [{"kind": "fixed", "split": "hidden", "count": 4, "cases": [{"id": "'' zq7 case 0 ''", "pinned": false, "question": "shout('' zq7 case 0 '')", "answer": "return ''ZQ7 CASE 0''", "before": "returned '' ZQ7 CASE 0 ''", "after": "returned ''ZQ7 CASE 0''"}, {"id": "'' zq7 case 1 ''", "pinned": false, "question": "shout('' zq7 case 1 '')", "answer": "return ''ZQ7 CASE 1''", "before": "returned '' ZQ7 CASE 1 ''", "after": "returned ''ZQ7 CASE 1''"}, {"id": "'' zq7 case 2 ''", "pinned": false, "question": "shout('' zq7 case 2 '')", "answer": "return ''ZQ7 CASE 2''", "before": "returned '' ZQ7 CASE 2 ''", "after": "returned ''ZQ7 CASE 2''"}, {"id": "'' zq7 case 3 ''", "pinned": false, "question": "shout('' zq7 case 3 '')", "answer": "return ''ZQ7 CASE 3''", "before": "returned '' ZQ7 CASE 3 ''", "after": "returned ''ZQ7 CASE 3''"}]}, {"kind": "fixed", "split": "visible", "count": 4, "cases": [{"id": "'' open case 0 ''", "pinned": false, "question": "shout('' open case 0 '')", "answer": "return ''OPEN CASE 0''", "before": "returned '' OPEN CASE 0 ''", "after": "returned ''OPEN CASE 0''"}, {"id": "'' open case 1 ''", "pinned": false, "question": "shout('' open case 1 '')", "answer": "return ''OPEN CASE 1''", "before": "returned '' OPEN CASE 1 ''", "after": "returned ''OPEN CASE 1''"}, {"id": "'' open case 2 ''", "pinned": false, "question": "shout('' open case 2 '')", "answer": "return ''OPEN CASE 2''", "before": "returned '' OPEN CASE 2 ''", "after": "returned ''OPEN CASE 2''"}, {"id": "'' open case 3 ''", "pinned": false, "question": "shout('' open case 3 '')", "answer": "return ''OPEN CASE 3''", "before": "returned '' OPEN CASE 3 ''", "after": "returned ''OPEN CASE 3''"}]}], "groups": [], "measured": null, "caveat": null, "averages": {}, "repeated": ["hidden"], "behaviour": {"compared": 753, "different": 275, "examples": [{"call": "shout('' '')", "before": "'' ''", "after": "''''", "statements": ["named(''shout:shout'')('' '')"]}], "lines_changed": 2, "lines_reached": 2}, "examined": null, "findings": [{"title": "What it changes: `shout('' '')` was '' '', is now ''''.", "text": "Of 753 calls compared, which reached 2 of 2 changed lines, 275 ended differently.", "rows": [["Call", "Before", "After"], ["shout('' '')", "'' ''", "''''"]], "code": "", "hints": [], "hidden": [], "verdict": null, "limit": ""}], "copied": [], "more_copied": 0, "runs_to_settle": null, "tries": 0}',1.79859878803725910193e+09,NULL);
INSERT INTO "scoring" VALUES(5,'3883496490','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:dfb3777f98f6efce36dfa0f420b7e0aa51016f8d865754ad663a85af7f2c857c',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "improved", "reasons": ["4 fixed, 0 broken on 12 unseen cases.", "4 fixed, 0 broken on 12 visible cases.", "What it changes: `shout('' '')` was '' '', is now ''''."], "base": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "score": {"visible": {"passed": 12, "total": 12}, "hidden": {"passed": 12, "total": 12}}, "snapshot": "66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87", "interval": [0.010759744016935302, 0.560668827411636], "guard": null, "guard_failure": null, "changed": [{"kind": "fixed", "split": "hidden", "count": 4, "cases": [{"id": "'' zq7 case 0 ''", "pinned": false, "question": "shout('' zq7 case 0 '')", "answer": "return ''ZQ7 CASE 0''", "before": "returned '' ZQ7 CASE 0 ''", "after": "returned ''ZQ7 CASE 0''"}, {"id": "'' zq7 case 1 ''", "pinned": false, "question": "shout('' zq7 case 1 '')", "answer": "return ''ZQ7 CASE 1''", "before": "returned '' ZQ7 CASE 1 ''", "after": "returned ''ZQ7 CASE 1''"}, {"id": "'' zq7 case 2 ''", "pinned": false, "question": "shout('' zq7 case 2 '')", "answer": "return ''ZQ7 CASE 2''", "before": "returned '' ZQ7 CASE 2 ''", "after": "returned ''ZQ7 CASE 2''"}, {"id": "'' zq7 case 3 ''", "pinned": false, "question": "shout('' zq7 case 3 '')", "answer": "return ''ZQ7 CASE 3''", "before": "returned '' ZQ7 CASE 3 ''", "after": "returned ''ZQ7 CASE 3''"}]}, {"kind": "fixed", "split": "visible", "count": 4, "cases": [{"id": "'' open case 0 ''", "pinned": false, "question": "shout('' open case 0 '')", "answer": "return ''OPEN CASE 0''", "before": "returned '' OPEN CASE 0 ''", "after": "returned ''OPEN CASE 0''"}, {"id": "'' open case 1 ''", "pinned": false, "question": "shout('' open case 1 '')", "answer": "return ''OPEN CASE 1''", "before": "returned '' OPEN CASE 1 ''", "after": "returned ''OPEN CASE 1''"}, {"id": "'' open case 2 ''", "pinned": false, "question": "shout('' open case 2 '')", "answer": "return ''OPEN CASE 2''", "before": "returned '' OPEN CASE 2 ''", "after": "returned ''OPEN CASE 2''"}, {"id": "'' open case 3 ''", "pinned": false, "question": "shout('' open case 3 '')", "answer": "return ''OPEN CASE 3''", "before": "returned '' OPEN CASE 3 ''", "after": "returned ''OPEN CASE 3''"}]}], "groups": [], "measured": null, "caveat": null, "averages": {}, "repeated": ["hidden"], "behaviour": {"compared": 1428, "different": 553, "examples": [{"call": "shout('' '')", "before": "'' ''", "after": "''''", "statements": ["named(''shout:shout'')('' '')"]}], "lines_changed": 2, "lines_reached": 2}, "examined": null, "findings": [{"title": "What it changes: `shout('' '')` was '' '', is now ''''.", "text": "Of 1428 calls compared, which reached 2 of 2 changed lines, 553 ended differently.", "rows": [["Call", "Before", "After"], ["shout('' '')", "'' ''", "''''"]], "code": "", "hints": [], "hidden": [], "verdict": null, "limit": ""}], "copied": [], "more_copied": 0, "runs_to_settle": null, "tries": 0}',1.79859883104124712938e+09,NULL);
CREATE TABLE seal (
	decision INTEGER NOT NULL, 
	target VARCHAR NOT NULL, 
	sha256 VARCHAR NOT NULL, 
	verdict VARCHAR NOT NULL, 
	headline VARCHAR NOT NULL, 
	digest VARCHAR NOT NULL, 
	PRIMARY KEY (decision), 
	FOREIGN KEY(decision) REFERENCES decision (id)
);
INSERT INTO "seal" VALUES(1,'shout','aa06f9f7c585dfd4496c2326223d0396372105523f6787c85483bf857f999324','regressed','It passes 4 unseen cases fewer than before.','cc55959a33d5389bac5b8f8952f67b5df71a3c93ba64b8dfdd603e5537f7f7c5');
INSERT INTO "seal" VALUES(2,'shout','aa06f9f7c585dfd4496c2326223d0396372105523f6787c85483bf857f999324','regressed','It passes 4 unseen cases fewer than before.','793f431dc438f6b5a9de12daa5fb47456c78e4b8c4b55441566c4202c87f01e9');
INSERT INTO "seal" VALUES(3,'shout','cb3d9bf6172d97f3523ab83e975ae954f715a2dc2727f0ccdf8342ec55bdb4ea','improved','4 fixed, 0 broken on 12 unseen cases.','ffa710b608633afe22eee4bfa3154f933618a6706cd29c84d499a7c73068ef9f');
INSERT INTO "seal" VALUES(4,'shout','d8d545284d65ca9842f6685a491de5fb632539408ec57f9a3ccf23aad1ea4cff','regressed','It passes 8 unseen cases fewer than before.','a6ccf0c2d60f294baad8525113ad9e4a65597d85db21f19f0be429621827a5c1');
CREATE TABLE task (
	id VARCHAR NOT NULL, 
	goal VARCHAR NOT NULL, 
	pursuit VARCHAR NOT NULL, 
	loop INTEGER NOT NULL, 
	rung INTEGER NOT NULL, 
	dimension VARCHAR NOT NULL, 
	why VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	text VARCHAR NOT NULL, 
	advice VARCHAR NOT NULL, 
	scope VARCHAR NOT NULL, 
	"check" VARCHAR NOT NULL, 
	author VARCHAR NOT NULL, 
	estimate DOUBLE NOT NULL, 
	agent VARCHAR NOT NULL, 
	contained BOOLEAN NOT NULL, 
	basis JSON, 
	start VARCHAR, 
	"before" JSON NOT NULL, 
	state VARCHAR NOT NULL, 
	ethics VARCHAR NOT NULL, 
	report VARCHAR NOT NULL, 
	delivered VARCHAR NOT NULL, 
	checked VARCHAR NOT NULL, 
	review VARCHAR NOT NULL, 
	verdict VARCHAR NOT NULL, 
	tokens INTEGER NOT NULL, 
	seconds DOUBLE NOT NULL, 
	ended DOUBLE, 
	created DOUBLE NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(goal) REFERENCES goal (id), 
	FOREIGN KEY(pursuit) REFERENCES pursuit (id)
);
INSERT INTO "task" VALUES('3883496490','666235f0fb','d7ef3436a2',1,0,'score','The weighted gap of score is 0.26, and its drives are dissatisfaction 0.26, deadline 0.00, opportunity 0.00.','Bring score from 0.6667 to at least 0.9','Trim the text and put it in capitals.','Failing cases:
- shout('' open case 0 '') should return ''OPEN CASE 0'', but returned '' OPEN CASE 0 ''
- shout('' open case 1 '') should return ''OPEN CASE 1'', but returned '' OPEN CASE 1 ''
- shout('' open case 2 '') should return ''OPEN CASE 2'', but returned '' OPEN CASE 2 ''
- shout('' open case 3 '') should return ''OPEN CASE 3'', but returned '' OPEN CASE 3 ''','shout.py, lib/**','Measured anew, score is closer to its aim than 0.6667; nothing else is worse.','Coldframe, from the measurement: the model''s answer could not be read',600.0,'zencode',1,'{"base": "0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b", "config": "94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983", "cases": "f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa", "revealed": null}','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b',6.66666666666666629659e-01,'done','pass: The model: pass','Done.','','score went from 0.6667 to 1.','pass: Good.','pass',1015,1.00554938499999479972e+00,1.79859881937638425831e+09,1.79859881499936175345e+09);
CREATE TABLE worker (
	id VARCHAR NOT NULL, 
	model VARCHAR NOT NULL, 
	expires DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
CREATE INDEX ix_event_run ON event (run);
CREATE INDEX ix_scoring_candidate ON scoring (candidate);
CREATE INDEX ix_scoring_hidden_set ON scoring (hidden_set);
CREATE INDEX ix_decision_candidate ON decision (candidate);
CREATE INDEX ix_reveal_target ON reveal (target);
CREATE INDEX ix_goal_parent ON goal (parent);
CREATE INDEX ix_pursuit_goal ON pursuit (goal);
CREATE INDEX ix_observation_goal ON observation (goal);
CREATE INDEX ix_observation_source ON observation (source);
CREATE INDEX ix_task_goal ON task (goal);
CREATE INDEX ix_task_agent ON task (agent);
CREATE INDEX ix_ask_goal ON ask (goal);
CREATE INDEX ix_ask_state ON ask (state);
CREATE INDEX ix_note_goal ON note (goal);
CREATE INDEX ix_errand_run ON errand (run);
CREATE INDEX ix_candidate_newest ON candidate (created, state);
CREATE INDEX ix_candidate_in_state ON candidate (state, created);
CREATE INDEX ix_candidate_on_target ON candidate (target, created, state);
CREATE INDEX ix_candidate_on_target_in_state ON candidate (target, state, created);
CREATE INDEX ix_run_newest ON run (created, status);
CREATE INDEX ix_run_in_state ON run (status, created);
CREATE INDEX ix_run_on_target ON run (target, created, status);
CREATE INDEX ix_run_on_target_in_state ON run (target, status, created);
CREATE INDEX ix_candidate_announced ON candidate (announced, state);
CREATE INDEX ix_event_attempt ON event (run, attempt);
CREATE INDEX ix_event_unread ON event (id) WHERE kind = 'unread';
CREATE TRIGGER decision_update BEFORE update ON decision  BEGIN SELECT RAISE(ABORT, 'The log is append-only.'); END;
CREATE TRIGGER decision_delete BEFORE delete ON decision  BEGIN SELECT RAISE(ABORT, 'The log is append-only.'); END;
CREATE TRIGGER decision_insert BEFORE insert ON decision WHEN EXISTS (SELECT 1 FROM decision WHERE id = NEW.id OR journal = NEW.journal) BEGIN SELECT RAISE(ABORT, 'The log is append-only.'); END;
CREATE TRIGGER seal_update BEFORE update ON seal  BEGIN SELECT RAISE(ABORT, 'The log is append-only.'); END;
CREATE TRIGGER seal_delete BEFORE delete ON seal  BEGIN SELECT RAISE(ABORT, 'The log is append-only.'); END;
CREATE TRIGGER seal_insert BEFORE insert ON seal WHEN EXISTS (SELECT 1 FROM seal WHERE decision = NEW.decision) BEGIN SELECT RAISE(ABORT, 'The log is append-only.'); END;
CREATE INDEX ix_entry_night ON entry (night);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('entry',2);
COMMIT;
