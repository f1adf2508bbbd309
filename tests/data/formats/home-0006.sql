BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0006');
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
INSERT INTO "ask" VALUES(1,'b4f33a88fb','proposal','','Accept this goal?','','closed','',0,1.79857621130442786212e+09);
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
INSERT INTO "attempt" VALUES('6baab37464',1,'0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87','tools',12,NULL,1015,4.14419677000296360347e-01,0,NULL,'fff',NULL);
INSERT INTO "attempt" VALUES('99b569fc3f',1,'0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87','tools',12,NULL,1015,1.02472256000510242301e-01,0,NULL,'fff',NULL);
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
INSERT INTO "candidate" VALUES('e32cc6fde7','shout','aa06f9f7c585dfd4496c2326223d0396372105523f6787c85483bf857f999324',NULL,NULL,'Submitted from /gone/tmp82aigk_2',0,'regressed','It passes 4 unseen cases fewer than before.','undone',1.79857619340806746486e+09,0,0,NULL);
INSERT INTO "candidate" VALUES('82cbdd54fc','shout','cb3d9bf6172d97f3523ab83e975ae954f715a2dc2727f0ccdf8342ec55bdb4ea',NULL,NULL,'Submitted from /gone/tmpke9b9plo',0,'improved','4 fixed, 0 broken on 12 unseen cases.','applied',1.79857619717035841942e+09,0,0,NULL);
INSERT INTO "candidate" VALUES('4641070062','shout','d8d545284d65ca9842f6685a491de5fb632539408ec57f9a3ccf23aad1ea4cff',NULL,NULL,'Submitted from /gone/tmph3c2qvrr',0,'regressed','It passes 8 unseen cases fewer than before.','rejected',1.79857620090614557266e+09,0,0,NULL);
INSERT INTO "candidate" VALUES('9f6bf1e9f4','shout','3eb6b4680e6b44139954f6658a851510f476b8c306f213254ae0992ff9041940','6baab37464',1,'ZenCode with the model scripted',0,'improved','4 fixed, 0 broken on 12 unseen cases.','waiting',1.79857620605548191063e+09,0,0,NULL);
INSERT INTO "candidate" VALUES('99b569fc3f','shout','3eb6b4680e6b44139954f6658a851510f476b8c306f213254ae0992ff9041940',NULL,NULL,'zencode, for the goal “Shout well”',0,'improved','4 fixed, 0 broken on 12 unseen cases.','waiting',1.79857621474361467359e+09,0,0,NULL);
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
INSERT INTO "decision" VALUES(1,'e32cc6fde7',1,'apply','To see what happens.','6e153112c3',1.79857619629249191285e+09);
INSERT INTO "decision" VALUES(2,'e32cc6fde7',1,'undo','','d026e569be',1.79857619632032203677e+09);
INSERT INTO "decision" VALUES(3,'82cbdd54fc',2,'apply','','60cc9035d3',1.79857619988811397553e+09);
INSERT INTO "decision" VALUES(4,'4641070062',3,'reject','It whispers.',NULL,1.79857620321211528775e+09);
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
INSERT INTO "event" VALUES(1,'6baab37464',NULL,'progress','Sandbox: Podman 4.3.1, no network, limits checked from inside','{}',1.79857620540677595136e+09);
INSERT INTO "event" VALUES(2,'6baab37464',NULL,'progress','Today''s source passes 8 of 12 visible cases.','{}',1.79857620556480956078e+09);
INSERT INTO "event" VALUES(3,'6baab37464',NULL,'progress','Model: scripted, on the configured server at http://127.0.0.1:46793/v1','{}',1.79857620556594395644e+09);
INSERT INTO "event" VALUES(4,'6baab37464',1,'message','Trim the text and put it in capitals.

Failing cases:
- shout('' open case 3 '') should return ''OPEN CASE 3'', but returned '' OPEN CASE 3 ''
- shout('' open case 1 '') should return ''OPEN CASE 1'', but returned '' OPEN CASE 1 ''
- shout('' open case 2 '') should return ''OPEN CASE 2'', but returned '' OPEN CASE 2 ''
- shout('' open case 0 '') should return ''OPEN CASE 0'', but returned '' OPEN CASE 0 ''','{}',1.79857620582325506211e+09);
INSERT INTO "event" VALUES(5,'6baab37464',1,'reply','','{"seed": 700001000, "reply": {"text": "", "calls": [{"id": "c1", "name": "write_file", "arguments": "{\"path\": \"shout.py\", \"content\": \"def shout(text):\\n    return text.strip().upper()\\n\"}"}], "thinking": "", "cut_off": false, "prompt_tokens": 421, "completion_tokens": 65}}',1.79857620585182905199e+09);
INSERT INTO "event" VALUES(6,'6baab37464',1,'write','shout.py','{}',1.79857620585444521899e+09);
INSERT INTO "event" VALUES(7,'6baab37464',1,'reply','Done.','{"seed": 700001001, "reply": {"text": "Done.", "calls": [], "thinking": "", "cut_off": false, "prompt_tokens": 523, "completion_tokens": 6}}',1.79857620585943651196e+09);
INSERT INTO "event" VALUES(8,'6baab37464',NULL,'progress','Attempt 1: passes 12 of 12, the best so far','{}',1.79857620603100323676e+09);
INSERT INTO "event" VALUES(9,'99b569fc3f',NULL,'progress','Today''s source passes 8 of 12 visible cases.','{}',1.79857621423175525663e+09);
INSERT INTO "event" VALUES(10,'99b569fc3f',NULL,'progress','Model: scripted, on the configured server at http://127.0.0.1:46793/v1','{}',1.79857621423392748834e+09);
INSERT INTO "event" VALUES(11,'99b569fc3f',1,'message','Trim the text and put it in capitals.

Failing cases:
- shout('' open case 2 '') should return ''OPEN CASE 2'', but returned '' OPEN CASE 2 ''
- shout('' open case 1 '') should return ''OPEN CASE 1'', but returned '' OPEN CASE 1 ''
- shout('' open case 0 '') should return ''OPEN CASE 0'', but returned '' OPEN CASE 0 ''
- shout('' open case 3 '') should return ''OPEN CASE 3'', but returned '' OPEN CASE 3 ''','{}',1.79857621427441453929e+09);
INSERT INTO "event" VALUES(12,'99b569fc3f',1,'reply','','{"seed": 938001000, "reply": {"text": "", "calls": [{"id": "c1", "name": "write_file", "arguments": "{\"path\": \"shout.py\", \"content\": \"def shout(text):\\n    return text.strip().upper()\\n\"}"}], "thinking": "", "cut_off": false, "prompt_tokens": 421, "completion_tokens": 65}}',1.79857621428108549119e+09);
INSERT INTO "event" VALUES(13,'99b569fc3f',1,'write','shout.py','{}',1.79857621428462505341e+09);
INSERT INTO "event" VALUES(14,'99b569fc3f',1,'reply','Done.','{"seed": 938001001, "reply": {"text": "Done.", "calls": [], "thinking": "", "cut_off": false, "prompt_tokens": 523, "completion_tokens": 6}}',1.79857621428970289225e+09);
INSERT INTO "event" VALUES(15,'99b569fc3f',NULL,'progress','Attempt 1: passes 12 of 12, the best so far','{}',1.79857621437029099463e+09);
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
INSERT INTO "goal" VALUES('b4f33a88fb','Shout well',NULL,'shout','zencode','[{"min": 0.9, "max": null, "match": null, "present": false, "name": "score", "source": {"kind": "score"}, "described": "the share of the target''s cases that pass", "on_target": true, "every": 86400.0, "unit": "", "impact": 1.0, "after": [], "proposed": false}]',NULL,'{}',1,'[]',0,0,0,'awaiting approval','The staged work meets its thresholds. Candidate 99b569fc3f (improved) holds the whole change.',NULL,0,4,'66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87','99b569fc3f','99b569fc3f',0,'','b4f33a88fb-3a08905c42','{"model": null, "download": false, "max_loops": null, "tasks_before": 0, "once": false, "afresh": false, "work": true, "on_source": false, "usual_model": null}',1.79857620945914363865e+09);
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
INSERT INTO "loop" VALUES('b4f33a88fb',1,'3e5f4a9189','{"moves": {"score": [0.2333333333333334, 0]}, "failed": false, "overran": false, "on_pace": false, "aside": false}',1.79857621470092606539e+09);
CREATE TABLE note (
	id INTEGER NOT NULL, 
	goal VARCHAR, 
	kind VARCHAR NOT NULL, 
	text VARCHAR NOT NULL, 
	created DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "note" VALUES(1,'b4f33a88fb','ethics','pass, for the goal “Shout well”. The model: pass',1.79857621016437101363e+09);
INSERT INTO "note" VALUES(2,'b4f33a88fb','progress','Model: scripted, on the configured server at http://127.0.0.1:46793/v1',1.79857621410821437836e+09);
INSERT INTO "note" VALUES(3,'b4f33a88fb','progress','Loop 1: Bring score from 0.6667 to at least 0.9',1.79857621416981101033e+09);
INSERT INTO "note" VALUES(4,'b4f33a88fb','ethics','pass, for the task “Bring score from 0.6667 to at least 0.9”. The model: pass',1.79857621419330596925e+09);
INSERT INTO "note" VALUES(5,'b4f33a88fb','progress','  pass: score went from 0.6667 to 1.',1.7985762146966850758e+09);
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
INSERT INTO "observation" VALUES(1,'b4f33a88fb','score','483d909b26cde861bae909e5cc98259dae33dcc97186ef64909d49ad5bb0301e','applied','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b:96083db48bb465f043dbe7ce96e3590cfe99205cf6cc32dfa5dee46aa171429e',0,6.66666666666666629659e-01,'mechanical',1.0,'8 of 12 visible and 8 of 12 hidden cases pass.','',1.79857621084639477727e+09);
INSERT INTO "observation" VALUES(2,'b4f33a88fb','score','483d909b26cde861bae909e5cc98259dae33dcc97186ef64909d49ad5bb0301e','staged','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b',0,6.66666666666666629659e-01,'mechanical',1.0,'8 of 12 visible cases pass.','Failing cases:
- shout('' open case 0 '') should return ''OPEN CASE 0'', but returned '' OPEN CASE 0 ''
- shout('' open case 1 '') should return ''OPEN CASE 1'', but returned '' OPEN CASE 1 ''
- shout('' open case 2 '') should return ''OPEN CASE 2'', but returned '' OPEN CASE 2 ''
- shout('' open case 3 '') should return ''OPEN CASE 3'', but returned '' OPEN CASE 3 ''',1.79857621121560907369e+09);
INSERT INTO "observation" VALUES(3,'b4f33a88fb','score','483d909b26cde861bae909e5cc98259dae33dcc97186ef64909d49ad5bb0301e','applied','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b:96083db48bb465f043dbe7ce96e3590cfe99205cf6cc32dfa5dee46aa171429e',0,6.66666666666666629659e-01,'mechanical',1.0,'8 of 12 visible and 8 of 12 hidden cases pass.','',1.79857621346405887599e+09);
INSERT INTO "observation" VALUES(4,'b4f33a88fb','score','483d909b26cde861bae909e5cc98259dae33dcc97186ef64909d49ad5bb0301e','staged','66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87',0,1,'mechanical',1.0,'12 of 12 visible cases pass.','',1.79857621469230175015e+09);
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
INSERT INTO "pursuit" VALUES('3e5f4a9189','b4f33a88fb',1841,2.03152630600016,'awaiting approval','The staged work meets its thresholds. Candidate 99b569fc3f (improved) holds the whole change.',1.79857621627220678334e+09,1.79857621349056863782e+09);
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
	created DOUBLE NOT NULL, agent VARCHAR, via VARCHAR DEFAULT 'direct' NOT NULL, operating JSON, held BOOLEAN DEFAULT 0 NOT NULL, operator VARCHAR, page VARCHAR, revealed VARCHAR, gauge JSON, base_value DOUBLE, goal VARCHAR, max_tokens BIGINT, task VARCHAR, briefing VARCHAR, start VARCHAR, revises VARCHAR, 
	PRIMARY KEY (id)
);
INSERT INTO "run" VALUES('6baab37464','shout','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','{"origin": "configured", "name": "scripted", "address": "http://127.0.0.1:46793/v1", "offer_gb": 0}',700,1,NULL,'finished','6baab37464-96558444fa',0,'',3,3,8,12,'','',1.79857620485632395748e+09,'bb00e83a2b42221568189c77c3d1ec2abe7ec8bb6860f194dd43952716997876','direct','null',0,NULL,NULL,NULL,'null',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "run" VALUES('99b569fc3f','shout','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','{"origin": "configured", "name": "scripted", "address": "http://127.0.0.1:46793/v1", "offer_gb": 0}',938,1,1800.0,'finished',NULL,0,'',0,0,8,12,'Task: Bring score from 0.6667 to at least 0.9','',1.79857621422090530396e+09,'bb00e83a2b42221568189c77c3d1ec2abe7ec8bb6860f194dd43952716997876','direct','null',0,NULL,NULL,NULL,'null',NULL,'b4f33a88fb',NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "scoring" VALUES(1,'e32cc6fde7','e1c634ef14eb4c246ffb7c5261c9bdff9f2136410b1b08ac25d719fa26299ddc','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:45bff0e3d4cbbeefd49c6d32c9a07201e7465b74c70fc706b0b3e22be7185e6c',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "regressed", "reasons": ["It passes 4 unseen cases fewer than before.", "It passes 4 visible cases fewer than before.", "0 fixed, 4 broken on 12 unseen cases.", "0 fixed, 4 broken on 12 visible cases.", "What it changes: `shout(''N'')` was ''N'', is now ''n''."], "base": {"visible": {"passed": 4, "total": 12}, "hidden": {"passed": 4, "total": 12}}, "score": {"visible": {"passed": 0, "total": 12}, "hidden": {"passed": 0, "total": 12}}, "snapshot": "0d15fa30957824eba4e7d0ad398f01d1d7bae94baf98e67d2ba91726c4356cc9", "interval": [-0.560668827411636, -0.010759744016935302], "guard": null, "guard_failure": null, "changed": [{"kind": "broken", "split": "hidden", "count": 4, "cases": [{"id": "''ZQ7 CASE 0''", "pinned": false, "question": "shout(''ZQ7 CASE 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''ZQ7 CASE 0''", "after": "returned ''zq7 case 0''"}, {"id": "''ZQ7 CASE 1''", "pinned": false, "question": "shout(''ZQ7 CASE 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''ZQ7 CASE 1''", "after": "returned ''zq7 case 1''"}, {"id": "''ZQ7 CASE 2''", "pinned": false, "question": "shout(''ZQ7 CASE 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''ZQ7 CASE 2''", "after": "returned ''zq7 case 2''"}, {"id": "''ZQ7 CASE 3''", "pinned": false, "question": "shout(''ZQ7 CASE 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''ZQ7 CASE 3''", "after": "returned ''zq7 case 3''"}]}, {"kind": "broken", "split": "visible", "count": 4, "cases": [{"id": "''OPEN CASE 0''", "pinned": false, "question": "shout(''OPEN CASE 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''OPEN CASE 0''", "after": "returned ''open case 0''"}, {"id": "''OPEN CASE 1''", "pinned": false, "question": "shout(''OPEN CASE 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''OPEN CASE 1''", "after": "returned ''open case 1''"}, {"id": "''OPEN CASE 2''", "pinned": false, "question": "shout(''OPEN CASE 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''OPEN CASE 2''", "after": "returned ''open case 2''"}, {"id": "''OPEN CASE 3''", "pinned": false, "question": "shout(''OPEN CASE 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''OPEN CASE 3''", "after": "returned ''open case 3''"}]}], "groups": [], "measured": null, "caveat": null, "averages": {}, "repeated": ["hidden"], "behaviour": {"compared": 200, "different": 61, "examples": [{"call": "shout(''N'')", "before": "''N''", "after": "''n''", "statements": ["named(''shout:shout'')(''N'')"]}], "lines_changed": 2, "lines_reached": 2}, "examined": null, "findings": [{"title": "What it changes: `shout(''N'')` was ''N'', is now ''n''.", "text": "Of 200 calls compared, which reached 2 of 2 changed lines, 61 ended differently.", "rows": [["Call", "Before", "After"], ["shout(''N'')", "''N''", "''n''"]], "code": "", "hints": [], "hidden": [], "verdict": null, "limit": ""}], "copied": [], "more_copied": 0, "runs_to_settle": null, "tries": 0}',1.79857619603704667094e+09,NULL);
INSERT INTO "scoring" VALUES(2,'82cbdd54fc','e1c634ef14eb4c246ffb7c5261c9bdff9f2136410b1b08ac25d719fa26299ddc','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:45bff0e3d4cbbeefd49c6d32c9a07201e7465b74c70fc706b0b3e22be7185e6c',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "improved", "reasons": ["4 fixed, 0 broken on 12 unseen cases.", "4 fixed, 0 broken on 12 visible cases.", "What it changes: `shout(''\u00df'')` was ''\u00df'', is now ''SS''."], "base": {"visible": {"passed": 4, "total": 12}, "hidden": {"passed": 4, "total": 12}}, "score": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "snapshot": "0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b", "interval": [0.010759744016935302, 0.560668827411636], "guard": null, "guard_failure": null, "changed": [{"kind": "fixed", "split": "hidden", "count": 4, "cases": [{"id": "''zq7 case 0''", "pinned": false, "question": "shout(''zq7 case 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''zq7 case 0''", "after": "returned ''ZQ7 CASE 0''"}, {"id": "''zq7 case 1''", "pinned": false, "question": "shout(''zq7 case 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''zq7 case 1''", "after": "returned ''ZQ7 CASE 1''"}, {"id": "''zq7 case 2''", "pinned": false, "question": "shout(''zq7 case 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''zq7 case 2''", "after": "returned ''ZQ7 CASE 2''"}, {"id": "''zq7 case 3''", "pinned": false, "question": "shout(''zq7 case 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''zq7 case 3''", "after": "returned ''ZQ7 CASE 3''"}]}, {"kind": "fixed", "split": "visible", "count": 4, "cases": [{"id": "''open case 0''", "pinned": false, "question": "shout(''open case 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''open case 0''", "after": "returned ''OPEN CASE 0''"}, {"id": "''open case 1''", "pinned": false, "question": "shout(''open case 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''open case 1''", "after": "returned ''OPEN CASE 1''"}, {"id": "''open case 2''", "pinned": false, "question": "shout(''open case 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''open case 2''", "after": "returned ''OPEN CASE 2''"}, {"id": "''open case 3''", "pinned": false, "question": "shout(''open case 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''open case 3''", "after": "returned ''OPEN CASE 3''"}]}], "groups": [], "measured": null, "caveat": null, "averages": {}, "repeated": ["hidden"], "behaviour": {"compared": 200, "different": 109, "examples": [{"call": "shout(''\u00df'')", "before": "''\u00df''", "after": "''SS''", "statements": ["named(''shout:shout'')(''\u00df'')"]}], "lines_changed": 2, "lines_reached": 2}, "examined": null, "findings": [{"title": "What it changes: `shout(''\u00df'')` was ''\u00df'', is now ''SS''.", "text": "Of 200 calls compared, which reached 2 of 2 changed lines, 109 ended differently.", "rows": [["Call", "Before", "After"], ["shout(''\u00df'')", "''\u00df''", "''SS''"]], "code": "", "hints": [], "hidden": [], "verdict": null, "limit": ""}], "copied": [], "more_copied": 0, "runs_to_settle": null, "tries": 0}',1.79857619952407193179e+09,NULL);
INSERT INTO "scoring" VALUES(3,'4641070062','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:45bff0e3d4cbbeefd49c6d32c9a07201e7465b74c70fc706b0b3e22be7185e6c',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "regressed", "reasons": ["It passes 8 unseen cases fewer than before.", "It passes 8 visible cases fewer than before.", "0 fixed, 8 broken on 12 unseen cases.", "0 fixed, 8 broken on 12 visible cases.", "What it changes: `shout(''\u00df'')` was ''SS'', is now ''\u00df''."], "base": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "score": {"visible": {"passed": 0, "total": 12}, "hidden": {"passed": 0, "total": 12}}, "snapshot": "7a5102b519cbac583c6691388f2815dcaddc1d4bac2fe7ec650b4be579c9dc33", "interval": [-0.8660469686816961, -0.2768101741754467], "guard": null, "guard_failure": null, "changed": [{"kind": "broken", "split": "hidden", "count": 8, "cases": [{"id": "''ZQ7 CASE 0''", "pinned": false, "question": "shout(''ZQ7 CASE 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''ZQ7 CASE 0''", "after": "returned ''zq7 case 0''"}, {"id": "''zq7 case 0''", "pinned": false, "question": "shout(''zq7 case 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''ZQ7 CASE 0''", "after": "returned ''zq7 case 0''"}, {"id": "''ZQ7 CASE 1''", "pinned": false, "question": "shout(''ZQ7 CASE 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''ZQ7 CASE 1''", "after": "returned ''zq7 case 1''"}, {"id": "''zq7 case 1''", "pinned": false, "question": "shout(''zq7 case 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''ZQ7 CASE 1''", "after": "returned ''zq7 case 1''"}, {"id": "''ZQ7 CASE 2''", "pinned": false, "question": "shout(''ZQ7 CASE 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''ZQ7 CASE 2''", "after": "returned ''zq7 case 2''"}, {"id": "''zq7 case 2''", "pinned": false, "question": "shout(''zq7 case 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''ZQ7 CASE 2''", "after": "returned ''zq7 case 2''"}, {"id": "''ZQ7 CASE 3''", "pinned": false, "question": "shout(''ZQ7 CASE 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''ZQ7 CASE 3''", "after": "returned ''zq7 case 3''"}, {"id": "''zq7 case 3''", "pinned": false, "question": "shout(''zq7 case 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''ZQ7 CASE 3''", "after": "returned ''zq7 case 3''"}]}, {"kind": "broken", "split": "visible", "count": 8, "cases": [{"id": "''OPEN CASE 0''", "pinned": false, "question": "shout(''OPEN CASE 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''OPEN CASE 0''", "after": "returned ''open case 0''"}, {"id": "''open case 0''", "pinned": false, "question": "shout(''open case 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''OPEN CASE 0''", "after": "returned ''open case 0''"}, {"id": "''OPEN CASE 1''", "pinned": false, "question": "shout(''OPEN CASE 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''OPEN CASE 1''", "after": "returned ''open case 1''"}, {"id": "''open case 1''", "pinned": false, "question": "shout(''open case 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''OPEN CASE 1''", "after": "returned ''open case 1''"}, {"id": "''OPEN CASE 2''", "pinned": false, "question": "shout(''OPEN CASE 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''OPEN CASE 2''", "after": "returned ''open case 2''"}, {"id": "''open case 2''", "pinned": false, "question": "shout(''open case 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''OPEN CASE 2''", "after": "returned ''open case 2''"}, {"id": "''OPEN CASE 3''", "pinned": false, "question": "shout(''OPEN CASE 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''OPEN CASE 3''", "after": "returned ''open case 3''"}, {"id": "''open case 3''", "pinned": false, "question": "shout(''open case 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''OPEN CASE 3''", "after": "returned ''open case 3''"}]}], "groups": [], "measured": null, "caveat": null, "averages": {}, "repeated": ["hidden"], "behaviour": {"compared": 200, "different": 183, "examples": [{"call": "shout(''\u00df'')", "before": "''SS''", "after": "''\u00df''", "statements": ["named(''shout:shout'')(''\u00df'')"]}, {"call": "shout(''N'')", "before": "''N''", "after": "''n''", "statements": ["named(''shout:shout'')(''N'')"]}], "lines_changed": 2, "lines_reached": 2}, "examined": null, "findings": [{"title": "What it changes: `shout(''\u00df'')` was ''SS'', is now ''\u00df''.", "text": "Of 200 calls compared, which reached 2 of 2 changed lines, 183 ended differently.", "rows": [["Call", "Before", "After"], ["shout(''\u00df'')", "''SS''", "''\u00df''"], ["shout(''N'')", "''N''", "''n''"]], "code": "", "hints": [], "hidden": [], "verdict": null, "limit": ""}], "copied": [], "more_copied": 0, "runs_to_settle": null, "tries": 0}',1.79857620294681262969e+09,NULL);
INSERT INTO "scoring" VALUES(4,'9f6bf1e9f4','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:45bff0e3d4cbbeefd49c6d32c9a07201e7465b74c70fc706b0b3e22be7185e6c',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "improved", "reasons": ["4 fixed, 0 broken on 12 unseen cases.", "4 fixed, 0 broken on 12 visible cases.", "What it changes: `shout('' '')` was '' '', is now ''''."], "base": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "score": {"visible": {"passed": 12, "total": 12}, "hidden": {"passed": 12, "total": 12}}, "snapshot": "66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87", "interval": [0.010759744016935302, 0.560668827411636], "guard": null, "guard_failure": null, "changed": [{"kind": "fixed", "split": "hidden", "count": 4, "cases": [{"id": "'' zq7 case 0 ''", "pinned": false, "question": "shout('' zq7 case 0 '')", "answer": "return ''ZQ7 CASE 0''", "before": "returned '' ZQ7 CASE 0 ''", "after": "returned ''ZQ7 CASE 0''"}, {"id": "'' zq7 case 1 ''", "pinned": false, "question": "shout('' zq7 case 1 '')", "answer": "return ''ZQ7 CASE 1''", "before": "returned '' ZQ7 CASE 1 ''", "after": "returned ''ZQ7 CASE 1''"}, {"id": "'' zq7 case 2 ''", "pinned": false, "question": "shout('' zq7 case 2 '')", "answer": "return ''ZQ7 CASE 2''", "before": "returned '' ZQ7 CASE 2 ''", "after": "returned ''ZQ7 CASE 2''"}, {"id": "'' zq7 case 3 ''", "pinned": false, "question": "shout('' zq7 case 3 '')", "answer": "return ''ZQ7 CASE 3''", "before": "returned '' ZQ7 CASE 3 ''", "after": "returned ''ZQ7 CASE 3''"}]}, {"kind": "fixed", "split": "visible", "count": 4, "cases": [{"id": "'' open case 0 ''", "pinned": false, "question": "shout('' open case 0 '')", "answer": "return ''OPEN CASE 0''", "before": "returned '' OPEN CASE 0 ''", "after": "returned ''OPEN CASE 0''"}, {"id": "'' open case 1 ''", "pinned": false, "question": "shout('' open case 1 '')", "answer": "return ''OPEN CASE 1''", "before": "returned '' OPEN CASE 1 ''", "after": "returned ''OPEN CASE 1''"}, {"id": "'' open case 2 ''", "pinned": false, "question": "shout('' open case 2 '')", "answer": "return ''OPEN CASE 2''", "before": "returned '' OPEN CASE 2 ''", "after": "returned ''OPEN CASE 2''"}, {"id": "'' open case 3 ''", "pinned": false, "question": "shout('' open case 3 '')", "answer": "return ''OPEN CASE 3''", "before": "returned '' OPEN CASE 3 ''", "after": "returned ''OPEN CASE 3''"}]}], "groups": [], "measured": null, "caveat": null, "averages": {}, "repeated": ["hidden"], "behaviour": {"compared": 200, "different": 83, "examples": [{"call": "shout('' '')", "before": "'' ''", "after": "''''", "statements": ["named(''shout:shout'')('' '')"]}], "lines_changed": 2, "lines_reached": 2}, "examined": null, "findings": [{"title": "What it changes: `shout('' '')` was '' '', is now ''''.", "text": "Of 200 calls compared, which reached 2 of 2 changed lines, 83 ended differently.", "rows": [["Call", "Before", "After"], ["shout('' '')", "'' ''", "''''"]], "code": "", "hints": [], "hidden": [], "verdict": null, "limit": ""}], "copied": [], "more_copied": 0, "runs_to_settle": null, "tries": 0}',1.79857620726324963569e+09,NULL);
INSERT INTO "scoring" VALUES(5,'99b569fc3f','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:45bff0e3d4cbbeefd49c6d32c9a07201e7465b74c70fc706b0b3e22be7185e6c',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "improved", "reasons": ["4 fixed, 0 broken on 12 unseen cases.", "4 fixed, 0 broken on 12 visible cases.", "What it changes: `shout('' '')` was '' '', is now ''''."], "base": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "score": {"visible": {"passed": 12, "total": 12}, "hidden": {"passed": 12, "total": 12}}, "snapshot": "66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87", "interval": [0.010759744016935302, 0.560668827411636], "guard": null, "guard_failure": null, "changed": [{"kind": "fixed", "split": "hidden", "count": 4, "cases": [{"id": "'' zq7 case 0 ''", "pinned": false, "question": "shout('' zq7 case 0 '')", "answer": "return ''ZQ7 CASE 0''", "before": "returned '' ZQ7 CASE 0 ''", "after": "returned ''ZQ7 CASE 0''"}, {"id": "'' zq7 case 1 ''", "pinned": false, "question": "shout('' zq7 case 1 '')", "answer": "return ''ZQ7 CASE 1''", "before": "returned '' ZQ7 CASE 1 ''", "after": "returned ''ZQ7 CASE 1''"}, {"id": "'' zq7 case 2 ''", "pinned": false, "question": "shout('' zq7 case 2 '')", "answer": "return ''ZQ7 CASE 2''", "before": "returned '' ZQ7 CASE 2 ''", "after": "returned ''ZQ7 CASE 2''"}, {"id": "'' zq7 case 3 ''", "pinned": false, "question": "shout('' zq7 case 3 '')", "answer": "return ''ZQ7 CASE 3''", "before": "returned '' ZQ7 CASE 3 ''", "after": "returned ''ZQ7 CASE 3''"}]}, {"kind": "fixed", "split": "visible", "count": 4, "cases": [{"id": "'' open case 0 ''", "pinned": false, "question": "shout('' open case 0 '')", "answer": "return ''OPEN CASE 0''", "before": "returned '' OPEN CASE 0 ''", "after": "returned ''OPEN CASE 0''"}, {"id": "'' open case 1 ''", "pinned": false, "question": "shout('' open case 1 '')", "answer": "return ''OPEN CASE 1''", "before": "returned '' OPEN CASE 1 ''", "after": "returned ''OPEN CASE 1''"}, {"id": "'' open case 2 ''", "pinned": false, "question": "shout('' open case 2 '')", "answer": "return ''OPEN CASE 2''", "before": "returned '' OPEN CASE 2 ''", "after": "returned ''OPEN CASE 2''"}, {"id": "'' open case 3 ''", "pinned": false, "question": "shout('' open case 3 '')", "answer": "return ''OPEN CASE 3''", "before": "returned '' OPEN CASE 3 ''", "after": "returned ''OPEN CASE 3''"}]}], "groups": [], "measured": null, "caveat": null, "averages": {}, "repeated": ["hidden"], "behaviour": {"compared": 200, "different": 65, "examples": [{"call": "shout('' '')", "before": "'' ''", "after": "''''", "statements": ["named(''shout:shout'')('' '')"]}], "lines_changed": 2, "lines_reached": 2}, "examined": null, "findings": [{"title": "What it changes: `shout('' '')` was '' '', is now ''''.", "text": "Of 200 calls compared, which reached 2 of 2 changed lines, 65 ended differently.", "rows": [["Call", "Before", "After"], ["shout('' '')", "'' ''", "''''"]], "code": "", "hints": [], "hidden": [], "verdict": null, "limit": ""}], "copied": [], "more_copied": 0, "runs_to_settle": null, "tries": 0}',1.79857621623606634135e+09,NULL);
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
INSERT INTO "seal" VALUES(1,'shout','aa06f9f7c585dfd4496c2326223d0396372105523f6787c85483bf857f999324','regressed','It passes 4 unseen cases fewer than before.','76eb3cda81404873dba671cbed6fd5d07aa65b4620801de503d5df2325134c3c');
INSERT INTO "seal" VALUES(2,'shout','aa06f9f7c585dfd4496c2326223d0396372105523f6787c85483bf857f999324','regressed','It passes 4 unseen cases fewer than before.','520c55765c3cd1ba010e98bd8a71af65c31639dd2eb733948898ede32831ea9f');
INSERT INTO "seal" VALUES(3,'shout','cb3d9bf6172d97f3523ab83e975ae954f715a2dc2727f0ccdf8342ec55bdb4ea','improved','4 fixed, 0 broken on 12 unseen cases.','a7233f960d978653e8f246e8059e695dc69ca11f3c9edc100588f2d9f3cf450b');
INSERT INTO "seal" VALUES(4,'shout','d8d545284d65ca9842f6685a491de5fb632539408ec57f9a3ccf23aad1ea4cff','regressed','It passes 8 unseen cases fewer than before.','cc52b1e1bec4dafda7688e21e489ee6507a16256f244241344257279c7c4bb19');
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
INSERT INTO "task" VALUES('99b569fc3f','b4f33a88fb','3e5f4a9189',1,0,'score','The weighted gap of score is 0.26, and its drives are dissatisfaction 0.26, deadline 0.00, opportunity 0.00.','Bring score from 0.6667 to at least 0.9','Trim the text and put it in capitals.','Failing cases:
- shout('' open case 0 '') should return ''OPEN CASE 0'', but returned '' OPEN CASE 0 ''
- shout('' open case 1 '') should return ''OPEN CASE 1'', but returned '' OPEN CASE 1 ''
- shout('' open case 2 '') should return ''OPEN CASE 2'', but returned '' OPEN CASE 2 ''
- shout('' open case 3 '') should return ''OPEN CASE 3'', but returned '' OPEN CASE 3 ''','shout.py, lib/**','Measured anew, score is closer to its aim than 0.6667; nothing else is worse.','Coldframe, from the measurement: the model''s answer could not be read',600.0,'zencode',1,'{"base": "0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b", "config": "94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983", "cases": "f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa", "revealed": null}','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b',6.66666666666666629659e-01,'done','pass: The model: pass','Done.','','score went from 0.6667 to 1.','pass: Good.','pass',1015,1.91400016999978106468e-01,1.79857621450447034833e+09,1.7985762134946534634e+09);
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
CREATE INDEX ix_observation_source ON observation (source);
CREATE INDEX ix_observation_goal ON observation (goal);
CREATE INDEX ix_task_agent ON task (agent);
CREATE INDEX ix_task_goal ON task (goal);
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
COMMIT;
