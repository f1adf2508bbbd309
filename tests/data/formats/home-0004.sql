BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0004');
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
INSERT INTO "ask" VALUES(1,'6681e61ca6','proposal','','Accept this goal?','','closed','',0,1.79820928852811503413e+09);
CREATE TABLE attempt (
	run VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	parent VARCHAR NOT NULL, 
	snapshot VARCHAR NOT NULL, 
	style VARCHAR NOT NULL, 
	passed INTEGER NOT NULL, 
	flaw VARCHAR, 
	tokens INTEGER NOT NULL, 
	seconds FLOAT NOT NULL, shipped BOOLEAN DEFAULT 0 NOT NULL, value DOUBLE, 
	PRIMARY KEY (run, number), 
	FOREIGN KEY(run) REFERENCES run (id)
);
INSERT INTO "attempt" VALUES('e412d95141',1,'0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87','tools',12,NULL,861,2.098861158999966392e+00,0,NULL);
INSERT INTO "attempt" VALUES('75908f822d',1,'0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87','tools',12,NULL,861,2.6268425580000211994e+00,0,NULL);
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
	created DOUBLE NOT NULL, uncontained BOOLEAN DEFAULT 0 NOT NULL, announced BOOLEAN DEFAULT 1 NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(run) REFERENCES run (id), 
	UNIQUE (run)
);
INSERT INTO "candidate" VALUES('10fc8f39d2','shout','aa06f9f7c585dfd4496c2326223d0396372105523f6787c85483bf857f999324',NULL,NULL,'Submitted from /gone/tmpq_z134sh',0,'regressed','It passes 4 unseen cases fewer than before.','undone',1.79820923969001293185e+09,0,0);
INSERT INTO "candidate" VALUES('893d890bfc','shout','cb3d9bf6172d97f3523ab83e975ae954f715a2dc2727f0ccdf8342ec55bdb4ea',NULL,NULL,'Submitted from /gone/tmpiemwt5ik',0,'improved','4 fixed, 0 broken on 12 unseen cases.','applied',1.7982092514461760521e+09,0,0);
INSERT INTO "candidate" VALUES('c01581e8fd','shout','d8d545284d65ca9842f6685a491de5fb632539408ec57f9a3ccf23aad1ea4cff',NULL,NULL,'Submitted from /gone/tmpsb0x44yf',0,'regressed','It passes 8 unseen cases fewer than before.','rejected',1.79820926215394020076e+09,0,0);
INSERT INTO "candidate" VALUES('663aa13bf5','shout','3eb6b4680e6b44139954f6658a851510f476b8c306f213254ae0992ff9041940','e412d95141',1,'ZenCode with the model scripted',0,'improved','4 fixed, 0 broken on 12 unseen cases.','waiting',1.79820927911773085594e+09,0,0);
INSERT INTO "candidate" VALUES('75908f822d','shout','3eb6b4680e6b44139954f6658a851510f476b8c306f213254ae0992ff9041940',NULL,NULL,'zencode, for the goal “Shout well”',0,'improved','4 fixed, 0 broken on 12 unseen cases.','waiting',1.79820930536054277414e+09,0,0);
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
INSERT INTO "decision" VALUES(1,'10fc8f39d2',1,'apply','To see what happens.','c1b581b41f',1.79820924858344817162e+09);
INSERT INTO "decision" VALUES(2,'10fc8f39d2',1,'undo','','0b0d7be6cd',1.79820924866343379022e+09);
INSERT INTO "decision" VALUES(3,'893d890bfc',2,'apply','','4d5456e897',1.79820925935565853123e+09);
INSERT INTO "decision" VALUES(4,'c01581e8fd',3,'reject','It whispers.',NULL,1.79820926921673774723e+09);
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
INSERT INTO "event" VALUES(1,'e412d95141',NULL,'progress','Sandbox: Podman 4.3.1, no network, limits checked from inside','{}',1.79820927621223521225e+09);
INSERT INTO "event" VALUES(2,'e412d95141',NULL,'progress','Today''s source passes 8 of 12 visible cases.','{}',1.79820927685107612614e+09);
INSERT INTO "event" VALUES(3,'e412d95141',NULL,'progress','Model: scripted, on the configured server at http://127.0.0.1:38613/v1','{}',1.79820927685829114912e+09);
INSERT INTO "event" VALUES(4,'e412d95141',1,'message','Trim the text and put it in capitals.

Failing cases:
- shout('' open case 0 '') should return ''OPEN CASE 0'', but returned '' OPEN CASE 0 ''
- shout('' open case 2 '') should return ''OPEN CASE 2'', but returned '' OPEN CASE 2 ''
- shout('' open case 3 '') should return ''OPEN CASE 3'', but returned '' OPEN CASE 3 ''
- shout('' open case 1 '') should return ''OPEN CASE 1'', but returned '' OPEN CASE 1 ''','{}',1.79820927735031175611e+09);
INSERT INTO "event" VALUES(5,'e412d95141',1,'reply','','{"seed": 541001000, "reply": {"text": "", "calls": [{"id": "c1", "name": "write_file", "arguments": "{\"path\": \"shout.py\", \"content\": \"def shout(text):\\n    return text.strip().upper()\\n\"}"}], "thinking": "", "cut_off": false, "prompt_tokens": 344, "completion_tokens": 65}}',1.79820927744762468335e+09);
INSERT INTO "event" VALUES(6,'e412d95141',1,'write','shout.py','{}',1.7982092774662079811e+09);
INSERT INTO "event" VALUES(7,'e412d95141',1,'reply','Done.','{"seed": 541001001, "reply": {"text": "Done.", "calls": [], "thinking": "", "cut_off": false, "prompt_tokens": 446, "completion_tokens": 6}}',1.79820927748978853224e+09);
INSERT INTO "event" VALUES(8,'e412d95141',NULL,'progress','Attempt 1: passes 12 of 12, the best so far','{}',1.79820927904214262959e+09);
INSERT INTO "event" VALUES(9,'75908f822d',NULL,'progress','Today''s source passes 8 of 12 visible cases.','{}',1.79820930013883066179e+09);
INSERT INTO "event" VALUES(10,'75908f822d',NULL,'progress','Model: scripted, on the configured server at http://127.0.0.1:38613/v1','{}',1.79820930015226268768e+09);
INSERT INTO "event" VALUES(11,'75908f822d',1,'message','Trim the text and put it in capitals.

Failing cases:
- shout('' open case 2 '') should return ''OPEN CASE 2'', but returned '' OPEN CASE 2 ''
- shout('' open case 1 '') should return ''OPEN CASE 1'', but returned '' OPEN CASE 1 ''
- shout('' open case 3 '') should return ''OPEN CASE 3'', but returned '' OPEN CASE 3 ''
- shout('' open case 0 '') should return ''OPEN CASE 0'', but returned '' OPEN CASE 0 ''','{}',1.79820930072290277481e+09);
INSERT INTO "event" VALUES(12,'75908f822d',1,'reply','','{"seed": 83001000, "reply": {"text": "", "calls": [{"id": "c1", "name": "write_file", "arguments": "{\"path\": \"shout.py\", \"content\": \"def shout(text):\\n    return text.strip().upper()\\n\"}"}], "thinking": "", "cut_off": false, "prompt_tokens": 344, "completion_tokens": 65}}',1.79820930074919939044e+09);
INSERT INTO "event" VALUES(13,'75908f822d',1,'write','shout.py','{}',1.79820930076342439646e+09);
INSERT INTO "event" VALUES(14,'75908f822d',1,'reply','Done.','{"seed": 83001001, "reply": {"text": "Done.", "calls": [], "thinking": "", "cut_off": false, "prompt_tokens": 446, "completion_tokens": 6}}',1.7982093008146080971e+09);
INSERT INTO "event" VALUES(15,'75908f822d',NULL,'progress','Attempt 1: passes 12 of 12, the best so far','{}',1.7982093028145580292e+09);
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
INSERT INTO "goal" VALUES('6681e61ca6','Shout well',NULL,'shout','zencode','[{"min": 0.9, "max": null, "match": null, "present": false, "name": "score", "source": {"kind": "score"}, "described": "the share of the target''s cases that pass", "on_target": true, "every": 86400.0, "unit": "", "impact": 1.0, "after": [], "proposed": false}]',NULL,'{}',1,'[]',0,0,0,'awaiting approval','The staged work meets its thresholds. Candidate 75908f822d (improved) holds the whole change.',NULL,0,4,'66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87','75908f822d','75908f822d',0,'','6681e61ca6-4722924b4b','{"model": null, "download": false, "max_loops": null, "tasks_before": 0, "once": false, "afresh": false, "work": true, "on_source": false, "usual_model": null}',1.79820928265007066722e+09);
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
INSERT INTO "loop" VALUES('6681e61ca6',1,'7bcd215ef2','{"moves": {"score": [0.2333333333333334, 0]}, "failed": false, "overran": false, "on_pace": false, "aside": false}',1.79820930512907958031e+09);
CREATE TABLE note (
	id INTEGER NOT NULL, 
	goal VARCHAR, 
	kind VARCHAR NOT NULL, 
	text VARCHAR NOT NULL, 
	created DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "note" VALUES(1,'6681e61ca6','ethics','pass, for the goal “Shout well”. The model: pass',1.79820928290613460537e+09);
INSERT INTO "note" VALUES(2,'6681e61ca6','progress','Model: scripted, on the configured server at http://127.0.0.1:38613/v1',1.79820929968406677248e+09);
INSERT INTO "note" VALUES(3,'6681e61ca6','progress','Loop 1: Bring score from 0.6667 to at least 0.9',1.79820929995770192148e+09);
INSERT INTO "note" VALUES(4,'6681e61ca6','ethics','pass, for the task “Bring score from 0.6667 to at least 0.9”. The model: pass',1.79820930001785326008e+09);
INSERT INTO "note" VALUES(5,'6681e61ca6','progress','  pass: score went from 0.6667 to 1.',1.79820930509195899956e+09);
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
INSERT INTO "observation" VALUES(1,'6681e61ca6','score','483d909b26cde861bae909e5cc98259dae33dcc97186ef64909d49ad5bb0301e','applied','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b:96083db48bb465f043dbe7ce96e3590cfe99205cf6cc32dfa5dee46aa171429e',0,6.66666666666666629659e-01,'mechanical',1.0,'8 of 12 visible and 8 of 12 hidden cases pass.','',1.79820928727787876129e+09);
INSERT INTO "observation" VALUES(2,'6681e61ca6','score','483d909b26cde861bae909e5cc98259dae33dcc97186ef64909d49ad5bb0301e','staged','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b',0,6.66666666666666629659e-01,'mechanical',1.0,'8 of 12 visible cases pass.','Failing cases:
- shout('' open case 0 '') should return ''OPEN CASE 0'', but returned '' OPEN CASE 0 ''
- shout('' open case 1 '') should return ''OPEN CASE 1'', but returned '' OPEN CASE 1 ''
- shout('' open case 2 '') should return ''OPEN CASE 2'', but returned '' OPEN CASE 2 ''
- shout('' open case 3 '') should return ''OPEN CASE 3'', but returned '' OPEN CASE 3 ''',1.79820928845941352845e+09);
INSERT INTO "observation" VALUES(3,'6681e61ca6','score','483d909b26cde861bae909e5cc98259dae33dcc97186ef64909d49ad5bb0301e','applied','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b:96083db48bb465f043dbe7ce96e3590cfe99205cf6cc32dfa5dee46aa171429e',0,6.66666666666666629659e-01,'mechanical',1.0,'8 of 12 visible and 8 of 12 hidden cases pass.','',1.79820929921657180787e+09);
INSERT INTO "observation" VALUES(4,'6681e61ca6','score','483d909b26cde861bae909e5cc98259dae33dcc97186ef64909d49ad5bb0301e','staged','66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87',0,1,'mechanical',1.0,'12 of 12 visible cases pass.','',1.79820930506784510609e+09);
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
INSERT INTO "pursuit" VALUES('7bcd215ef2','6681e61ca6',1687,1.14559469890000400484e+01,'awaiting approval','The staged work meets its thresholds. Candidate 75908f822d (improved) holds the whole change.',1.79820930814370346069e+09,1.79820929935622549058e+09);
CREATE TABLE registration (
	name VARCHAR NOT NULL, 
	folder VARCHAR NOT NULL, 
	example BOOLEAN NOT NULL, shipped VARCHAR, packages JSON, survey VARCHAR, config VARCHAR, 
	PRIMARY KEY (name)
);
INSERT INTO "registration" VALUES('shout','/gone/kept/project',0,NULL,'{"requirements": [], "constraints": [], "project": null, "edition": 0}',NULL,NULL);
INSERT INTO "registration" VALUES('zencode','/gone/kept/home/examples/zencode',1,'16ae7e1a27818e7567b9918002ec963f134b60960e805c25f4e78173d79283e3','null',NULL,NULL);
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
	created DOUBLE NOT NULL, agent VARCHAR, via VARCHAR DEFAULT 'direct' NOT NULL, operating JSON, held BOOLEAN DEFAULT 0 NOT NULL, operator VARCHAR, page VARCHAR, revealed VARCHAR, gauge JSON, base_value DOUBLE, goal VARCHAR, 
	PRIMARY KEY (id)
);
INSERT INTO "run" VALUES('e412d95141','shout','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','{"origin": "configured", "name": "scripted", "address": "http://127.0.0.1:38613/v1", "offer_gb": 0}',541,1,NULL,'finished','e412d95141-0ecc00c524',0,'',0,0,8,12,'','',1.79820927216579675668e+09,'b055b7b718f17fdda3a65dd4fe829925409a67e6927dbeca11895b6182a6cd47','direct','null',0,NULL,NULL,NULL,'null',NULL,NULL);
INSERT INTO "run" VALUES('75908f822d','shout','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','{"origin": "configured", "name": "scripted", "address": "http://127.0.0.1:38613/v1", "offer_gb": 0}',83,1,1800.0,'finished',NULL,0,'',0,0,8,12,'Task: Bring score from 0.6667 to at least 0.9','',1.79820930011503648756e+09,'b055b7b718f17fdda3a65dd4fe829925409a67e6927dbeca11895b6182a6cd47','direct','null',0,NULL,NULL,NULL,'null',NULL,'6681e61ca6');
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
INSERT INTO "scoring" VALUES(1,'10fc8f39d2','e1c634ef14eb4c246ffb7c5261c9bdff9f2136410b1b08ac25d719fa26299ddc','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:46ac571320807ae4b73e5e3fdc2887c20e95e33f72e8a8956041672aab8fd4f9',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "regressed", "reasons": ["It passes 4 unseen cases fewer than before.", "It passes 4 visible cases fewer than before.", "0 fixed, 4 broken on 12 unseen cases.", "0 fixed, 4 broken on 12 visible cases."], "base": {"visible": {"passed": 4, "total": 12}, "hidden": {"passed": 4, "total": 12}}, "score": {"visible": {"passed": 0, "total": 12}, "hidden": {"passed": 0, "total": 12}}, "snapshot": "0d15fa30957824eba4e7d0ad398f01d1d7bae94baf98e67d2ba91726c4356cc9", "interval": [-0.560668827411636, -0.010759744016935302], "guard": null, "guard_failure": null, "changed": [{"kind": "broken", "split": "hidden", "count": 4, "cases": [{"id": "''ZQ7 CASE 0''", "pinned": false, "question": "shout(''ZQ7 CASE 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''ZQ7 CASE 0''", "after": "returned ''zq7 case 0''"}, {"id": "''ZQ7 CASE 1''", "pinned": false, "question": "shout(''ZQ7 CASE 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''ZQ7 CASE 1''", "after": "returned ''zq7 case 1''"}, {"id": "''ZQ7 CASE 2''", "pinned": false, "question": "shout(''ZQ7 CASE 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''ZQ7 CASE 2''", "after": "returned ''zq7 case 2''"}, {"id": "''ZQ7 CASE 3''", "pinned": false, "question": "shout(''ZQ7 CASE 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''ZQ7 CASE 3''", "after": "returned ''zq7 case 3''"}]}, {"kind": "broken", "split": "visible", "count": 4, "cases": [{"id": "''OPEN CASE 0''", "pinned": false, "question": "shout(''OPEN CASE 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''OPEN CASE 0''", "after": "returned ''open case 0''"}, {"id": "''OPEN CASE 1''", "pinned": false, "question": "shout(''OPEN CASE 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''OPEN CASE 1''", "after": "returned ''open case 1''"}, {"id": "''OPEN CASE 2''", "pinned": false, "question": "shout(''OPEN CASE 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''OPEN CASE 2''", "after": "returned ''open case 2''"}, {"id": "''OPEN CASE 3''", "pinned": false, "question": "shout(''OPEN CASE 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''OPEN CASE 3''", "after": "returned ''open case 3''"}]}], "measured": null, "caveat": null}',1.79820924561013698581e+09,NULL);
INSERT INTO "scoring" VALUES(2,'893d890bfc','e1c634ef14eb4c246ffb7c5261c9bdff9f2136410b1b08ac25d719fa26299ddc','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:46ac571320807ae4b73e5e3fdc2887c20e95e33f72e8a8956041672aab8fd4f9',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "improved", "reasons": ["4 fixed, 0 broken on 12 unseen cases.", "4 fixed, 0 broken on 12 visible cases."], "base": {"visible": {"passed": 4, "total": 12}, "hidden": {"passed": 4, "total": 12}}, "score": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "snapshot": "0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b", "interval": [0.010759744016935302, 0.560668827411636], "guard": null, "guard_failure": null, "changed": [{"kind": "fixed", "split": "hidden", "count": 4, "cases": [{"id": "''zq7 case 0''", "pinned": false, "question": "shout(''zq7 case 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''zq7 case 0''", "after": "returned ''ZQ7 CASE 0''"}, {"id": "''zq7 case 1''", "pinned": false, "question": "shout(''zq7 case 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''zq7 case 1''", "after": "returned ''ZQ7 CASE 1''"}, {"id": "''zq7 case 2''", "pinned": false, "question": "shout(''zq7 case 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''zq7 case 2''", "after": "returned ''ZQ7 CASE 2''"}, {"id": "''zq7 case 3''", "pinned": false, "question": "shout(''zq7 case 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''zq7 case 3''", "after": "returned ''ZQ7 CASE 3''"}]}, {"kind": "fixed", "split": "visible", "count": 4, "cases": [{"id": "''open case 0''", "pinned": false, "question": "shout(''open case 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''open case 0''", "after": "returned ''OPEN CASE 0''"}, {"id": "''open case 1''", "pinned": false, "question": "shout(''open case 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''open case 1''", "after": "returned ''OPEN CASE 1''"}, {"id": "''open case 2''", "pinned": false, "question": "shout(''open case 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''open case 2''", "after": "returned ''OPEN CASE 2''"}, {"id": "''open case 3''", "pinned": false, "question": "shout(''open case 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''open case 3''", "after": "returned ''OPEN CASE 3''"}]}], "measured": null, "caveat": null}',1.79820925702295041082e+09,NULL);
INSERT INTO "scoring" VALUES(3,'c01581e8fd','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:46ac571320807ae4b73e5e3fdc2887c20e95e33f72e8a8956041672aab8fd4f9',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "regressed", "reasons": ["It passes 8 unseen cases fewer than before.", "It passes 8 visible cases fewer than before.", "0 fixed, 8 broken on 12 unseen cases.", "0 fixed, 8 broken on 12 visible cases."], "base": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "score": {"visible": {"passed": 0, "total": 12}, "hidden": {"passed": 0, "total": 12}}, "snapshot": "7a5102b519cbac583c6691388f2815dcaddc1d4bac2fe7ec650b4be579c9dc33", "interval": [-0.8660469686816961, -0.2768101741754467], "guard": null, "guard_failure": null, "changed": [{"kind": "broken", "split": "hidden", "count": 8, "cases": [{"id": "''ZQ7 CASE 0''", "pinned": false, "question": "shout(''ZQ7 CASE 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''ZQ7 CASE 0''", "after": "returned ''zq7 case 0''"}, {"id": "''zq7 case 0''", "pinned": false, "question": "shout(''zq7 case 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''ZQ7 CASE 0''", "after": "returned ''zq7 case 0''"}, {"id": "''ZQ7 CASE 1''", "pinned": false, "question": "shout(''ZQ7 CASE 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''ZQ7 CASE 1''", "after": "returned ''zq7 case 1''"}, {"id": "''zq7 case 1''", "pinned": false, "question": "shout(''zq7 case 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''ZQ7 CASE 1''", "after": "returned ''zq7 case 1''"}, {"id": "''ZQ7 CASE 2''", "pinned": false, "question": "shout(''ZQ7 CASE 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''ZQ7 CASE 2''", "after": "returned ''zq7 case 2''"}, {"id": "''zq7 case 2''", "pinned": false, "question": "shout(''zq7 case 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''ZQ7 CASE 2''", "after": "returned ''zq7 case 2''"}, {"id": "''ZQ7 CASE 3''", "pinned": false, "question": "shout(''ZQ7 CASE 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''ZQ7 CASE 3''", "after": "returned ''zq7 case 3''"}, {"id": "''zq7 case 3''", "pinned": false, "question": "shout(''zq7 case 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''ZQ7 CASE 3''", "after": "returned ''zq7 case 3''"}]}, {"kind": "broken", "split": "visible", "count": 8, "cases": [{"id": "''OPEN CASE 0''", "pinned": false, "question": "shout(''OPEN CASE 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''OPEN CASE 0''", "after": "returned ''open case 0''"}, {"id": "''open case 0''", "pinned": false, "question": "shout(''open case 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''OPEN CASE 0''", "after": "returned ''open case 0''"}, {"id": "''OPEN CASE 1''", "pinned": false, "question": "shout(''OPEN CASE 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''OPEN CASE 1''", "after": "returned ''open case 1''"}, {"id": "''open case 1''", "pinned": false, "question": "shout(''open case 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''OPEN CASE 1''", "after": "returned ''open case 1''"}, {"id": "''OPEN CASE 2''", "pinned": false, "question": "shout(''OPEN CASE 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''OPEN CASE 2''", "after": "returned ''open case 2''"}, {"id": "''open case 2''", "pinned": false, "question": "shout(''open case 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''OPEN CASE 2''", "after": "returned ''open case 2''"}, {"id": "''OPEN CASE 3''", "pinned": false, "question": "shout(''OPEN CASE 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''OPEN CASE 3''", "after": "returned ''open case 3''"}, {"id": "''open case 3''", "pinned": false, "question": "shout(''open case 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''OPEN CASE 3''", "after": "returned ''open case 3''"}]}], "measured": null, "caveat": null}',1.79820926854122829438e+09,NULL);
INSERT INTO "scoring" VALUES(4,'663aa13bf5','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:46ac571320807ae4b73e5e3fdc2887c20e95e33f72e8a8956041672aab8fd4f9',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "improved", "reasons": ["4 fixed, 0 broken on 12 unseen cases.", "4 fixed, 0 broken on 12 visible cases."], "base": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "score": {"visible": {"passed": 12, "total": 12}, "hidden": {"passed": 12, "total": 12}}, "snapshot": "66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87", "interval": [0.010759744016935302, 0.560668827411636], "guard": null, "guard_failure": null, "changed": [{"kind": "fixed", "split": "hidden", "count": 4, "cases": [{"id": "'' zq7 case 0 ''", "pinned": false, "question": "shout('' zq7 case 0 '')", "answer": "return ''ZQ7 CASE 0''", "before": "returned '' ZQ7 CASE 0 ''", "after": "returned ''ZQ7 CASE 0''"}, {"id": "'' zq7 case 1 ''", "pinned": false, "question": "shout('' zq7 case 1 '')", "answer": "return ''ZQ7 CASE 1''", "before": "returned '' ZQ7 CASE 1 ''", "after": "returned ''ZQ7 CASE 1''"}, {"id": "'' zq7 case 2 ''", "pinned": false, "question": "shout('' zq7 case 2 '')", "answer": "return ''ZQ7 CASE 2''", "before": "returned '' ZQ7 CASE 2 ''", "after": "returned ''ZQ7 CASE 2''"}, {"id": "'' zq7 case 3 ''", "pinned": false, "question": "shout('' zq7 case 3 '')", "answer": "return ''ZQ7 CASE 3''", "before": "returned '' ZQ7 CASE 3 ''", "after": "returned ''ZQ7 CASE 3''"}]}, {"kind": "fixed", "split": "visible", "count": 4, "cases": [{"id": "'' open case 0 ''", "pinned": false, "question": "shout('' open case 0 '')", "answer": "return ''OPEN CASE 0''", "before": "returned '' OPEN CASE 0 ''", "after": "returned ''OPEN CASE 0''"}, {"id": "'' open case 1 ''", "pinned": false, "question": "shout('' open case 1 '')", "answer": "return ''OPEN CASE 1''", "before": "returned '' OPEN CASE 1 ''", "after": "returned ''OPEN CASE 1''"}, {"id": "'' open case 2 ''", "pinned": false, "question": "shout('' open case 2 '')", "answer": "return ''OPEN CASE 2''", "before": "returned '' OPEN CASE 2 ''", "after": "returned ''OPEN CASE 2''"}, {"id": "'' open case 3 ''", "pinned": false, "question": "shout('' open case 3 '')", "answer": "return ''OPEN CASE 3''", "before": "returned '' OPEN CASE 3 ''", "after": "returned ''OPEN CASE 3''"}]}], "measured": null, "caveat": null}',1.79820927959599328039e+09,NULL);
INSERT INTO "scoring" VALUES(5,'75908f822d','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:46ac571320807ae4b73e5e3fdc2887c20e95e33f72e8a8956041672aab8fd4f9',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "improved", "reasons": ["4 fixed, 0 broken on 12 unseen cases.", "4 fixed, 0 broken on 12 visible cases."], "base": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "score": {"visible": {"passed": 12, "total": 12}, "hidden": {"passed": 12, "total": 12}}, "snapshot": "66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87", "interval": [0.010759744016935302, 0.560668827411636], "guard": null, "guard_failure": null, "changed": [{"kind": "fixed", "split": "hidden", "count": 4, "cases": [{"id": "'' zq7 case 0 ''", "pinned": false, "question": "shout('' zq7 case 0 '')", "answer": "return ''ZQ7 CASE 0''", "before": "returned '' ZQ7 CASE 0 ''", "after": "returned ''ZQ7 CASE 0''"}, {"id": "'' zq7 case 1 ''", "pinned": false, "question": "shout('' zq7 case 1 '')", "answer": "return ''ZQ7 CASE 1''", "before": "returned '' ZQ7 CASE 1 ''", "after": "returned ''ZQ7 CASE 1''"}, {"id": "'' zq7 case 2 ''", "pinned": false, "question": "shout('' zq7 case 2 '')", "answer": "return ''ZQ7 CASE 2''", "before": "returned '' ZQ7 CASE 2 ''", "after": "returned ''ZQ7 CASE 2''"}, {"id": "'' zq7 case 3 ''", "pinned": false, "question": "shout('' zq7 case 3 '')", "answer": "return ''ZQ7 CASE 3''", "before": "returned '' ZQ7 CASE 3 ''", "after": "returned ''ZQ7 CASE 3''"}]}, {"kind": "fixed", "split": "visible", "count": 4, "cases": [{"id": "'' open case 0 ''", "pinned": false, "question": "shout('' open case 0 '')", "answer": "return ''OPEN CASE 0''", "before": "returned '' OPEN CASE 0 ''", "after": "returned ''OPEN CASE 0''"}, {"id": "'' open case 1 ''", "pinned": false, "question": "shout('' open case 1 '')", "answer": "return ''OPEN CASE 1''", "before": "returned '' OPEN CASE 1 ''", "after": "returned ''OPEN CASE 1''"}, {"id": "'' open case 2 ''", "pinned": false, "question": "shout('' open case 2 '')", "answer": "return ''OPEN CASE 2''", "before": "returned '' OPEN CASE 2 ''", "after": "returned ''OPEN CASE 2''"}, {"id": "'' open case 3 ''", "pinned": false, "question": "shout('' open case 3 '')", "answer": "return ''OPEN CASE 3''", "before": "returned '' OPEN CASE 3 ''", "after": "returned ''OPEN CASE 3''"}]}], "measured": null, "caveat": null}',1.79820930807991695397e+09,NULL);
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
INSERT INTO "task" VALUES('75908f822d','6681e61ca6','7bcd215ef2',1,0,'score','The weighted gap of score is 0.26, and its drives are dissatisfaction 0.26, deadline 0.00, opportunity 0.00.','Bring score from 0.6667 to at least 0.9','Trim the text and put it in capitals.','Failing cases:
- shout('' open case 0 '') should return ''OPEN CASE 0'', but returned '' OPEN CASE 0 ''
- shout('' open case 1 '') should return ''OPEN CASE 1'', but returned '' OPEN CASE 1 ''
- shout('' open case 2 '') should return ''OPEN CASE 2'', but returned '' OPEN CASE 2 ''
- shout('' open case 3 '') should return ''OPEN CASE 3'', but returned '' OPEN CASE 3 ''','shout.py, lib/**','Measured anew, score is closer to its aim than 0.6667; nothing else is worse.','Coldframe, from the measurement: the model''s answer could not be read',600.0,'zencode',1,'{"base": "0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b", "config": "94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983", "cases": "f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa", "revealed": null}','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b',6.66666666666666629659e-01,'done','pass: The model: pass','Done.','','score went from 0.6667 to 1.','pass: Good.','pass',861,2.80547459600006732216e+00,1.79820930378306984898e+09,1.79820929938017940526e+09);
CREATE INDEX ix_run_status ON run (status);
CREATE INDEX ix_run_target ON run (target);
CREATE INDEX ix_candidate_state ON candidate (state);
CREATE INDEX ix_candidate_target ON candidate (target);
CREATE INDEX ix_event_run ON event (run);
CREATE INDEX ix_scoring_candidate ON scoring (candidate);
CREATE INDEX ix_scoring_hidden_set ON scoring (hidden_set);
CREATE INDEX ix_decision_candidate ON decision (candidate);
CREATE INDEX ix_reveal_target ON reveal (target);
CREATE INDEX ix_goal_parent ON goal (parent);
CREATE INDEX ix_pursuit_goal ON pursuit (goal);
CREATE INDEX ix_observation_goal ON observation (goal);
CREATE INDEX ix_observation_source ON observation (source);
CREATE INDEX ix_task_agent ON task (agent);
CREATE INDEX ix_task_goal ON task (goal);
CREATE INDEX ix_ask_state ON ask (state);
CREATE INDEX ix_ask_goal ON ask (goal);
CREATE INDEX ix_note_goal ON note (goal);
COMMIT;
