BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0005');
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
INSERT INTO "ask" VALUES(1,'bda1d45e7a','proposal','','Accept this goal?','','closed','',0,1.7982131057176826e+09);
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
INSERT INTO "attempt" VALUES('73e0e353fe',1,'0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87','tools',12,NULL,861,1.22214639499998156679e+00,0,NULL,'fff',NULL);
INSERT INTO "attempt" VALUES('c0e3b987a9',1,'0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87','tools',12,NULL,861,8.84634248999645933508e-01,0,NULL,'fff',NULL);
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
INSERT INTO "candidate" VALUES('4b6994c02d','shout','aa06f9f7c585dfd4496c2326223d0396372105523f6787c85483bf857f999324',NULL,NULL,'Submitted from /gone/tmpsqkj5pna',0,'regressed','It passes 4 unseen cases fewer than before.','undone',1.79821304475737285609e+09,0,0);
INSERT INTO "candidate" VALUES('06eb65b2b5','shout','cb3d9bf6172d97f3523ab83e975ae954f715a2dc2727f0ccdf8342ec55bdb4ea',NULL,NULL,'Submitted from /gone/tmp41cbfe6l',0,'improved','4 fixed, 0 broken on 12 unseen cases.','applied',1.79821305828609299655e+09,0,0);
INSERT INTO "candidate" VALUES('9351c6d287','shout','d8d545284d65ca9842f6685a491de5fb632539408ec57f9a3ccf23aad1ea4cff',NULL,NULL,'Submitted from /gone/tmpocv8zahg',0,'regressed','It passes 8 unseen cases fewer than before.','rejected',1.79821307392182111743e+09,0,0);
INSERT INTO "candidate" VALUES('c18ac14eb0','shout','3eb6b4680e6b44139954f6658a851510f476b8c306f213254ae0992ff9041940','73e0e353fe',1,'ZenCode with the model scripted',0,'improved','4 fixed, 0 broken on 12 unseen cases.','waiting',1.79821309279965281481e+09,0,0);
INSERT INTO "candidate" VALUES('c0e3b987a9','shout','3eb6b4680e6b44139954f6658a851510f476b8c306f213254ae0992ff9041940',NULL,NULL,'zencode, for the goal “Shout well”',0,'improved','4 fixed, 0 broken on 12 unseen cases.','waiting',1.79821311605279374125e+09,0,0);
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
INSERT INTO "decision" VALUES(1,'4b6994c02d',1,'apply','To see what happens.','a48e07ee3d',1.79821305573584604262e+09);
INSERT INTO "decision" VALUES(2,'4b6994c02d',1,'undo','','125b7f2ae2',1.79821305583132386206e+09);
INSERT INTO "decision" VALUES(3,'06eb65b2b5',2,'apply','','4ef76d4747',1.79821306993415451049e+09);
INSERT INTO "decision" VALUES(4,'9351c6d287',3,'reject','It whispers.',NULL,1.7982130835549438e+09);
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
INSERT INTO "event" VALUES(1,'73e0e353fe',NULL,'progress','Sandbox: Podman 4.3.1, no network, limits checked from inside','{}',1.79821309029291772837e+09);
INSERT INTO "event" VALUES(2,'73e0e353fe',NULL,'progress','Today''s source passes 8 of 12 visible cases.','{}',1.79821309142397761345e+09);
INSERT INTO "event" VALUES(3,'73e0e353fe',NULL,'progress','Model: scripted, on the configured server at http://127.0.0.1:41873/v1','{}',1.79821309143031859392e+09);
INSERT INTO "event" VALUES(4,'73e0e353fe',1,'message','Trim the text and put it in capitals.

Failing cases:
- shout('' open case 0 '') should return ''OPEN CASE 0'', but returned '' OPEN CASE 0 ''
- shout('' open case 1 '') should return ''OPEN CASE 1'', but returned '' OPEN CASE 1 ''
- shout('' open case 2 '') should return ''OPEN CASE 2'', but returned '' OPEN CASE 2 ''
- shout('' open case 3 '') should return ''OPEN CASE 3'', but returned '' OPEN CASE 3 ''','{}',1.79821309190485119824e+09);
INSERT INTO "event" VALUES(5,'73e0e353fe',1,'reply','','{"seed": 788001000, "reply": {"text": "", "calls": [{"id": "c1", "name": "write_file", "arguments": "{\"path\": \"shout.py\", \"content\": \"def shout(text):\\n    return text.strip().upper()\\n\"}"}], "thinking": "", "cut_off": false, "prompt_tokens": 344, "completion_tokens": 65}}',1.79821309197528982157e+09);
INSERT INTO "event" VALUES(6,'73e0e353fe',1,'write','shout.py','{}',1.79821309198145604137e+09);
INSERT INTO "event" VALUES(7,'73e0e353fe',1,'reply','Done.','{"seed": 788001001, "reply": {"text": "Done.", "calls": [], "thinking": "", "cut_off": false, "prompt_tokens": 446, "completion_tokens": 6}}',1.79821309199310755723e+09);
INSERT INTO "event" VALUES(8,'73e0e353fe',NULL,'progress','Attempt 1: passes 12 of 12, the best so far','{}',1.79821309274514460566e+09);
INSERT INTO "event" VALUES(9,'c0e3b987a9',NULL,'progress','Today''s source passes 8 of 12 visible cases.','{}',1.79821311307716035846e+09);
INSERT INTO "event" VALUES(10,'c0e3b987a9',NULL,'progress','Model: scripted, on the configured server at http://127.0.0.1:41873/v1','{}',1.79821311308675599099e+09);
INSERT INTO "event" VALUES(11,'c0e3b987a9',1,'message','Trim the text and put it in capitals.

Failing cases:
- shout('' open case 3 '') should return ''OPEN CASE 3'', but returned '' OPEN CASE 3 ''
- shout('' open case 2 '') should return ''OPEN CASE 2'', but returned '' OPEN CASE 2 ''
- shout('' open case 0 '') should return ''OPEN CASE 0'', but returned '' OPEN CASE 0 ''
- shout('' open case 1 '') should return ''OPEN CASE 1'', but returned '' OPEN CASE 1 ''','{}',1.79821311335358572009e+09);
INSERT INTO "event" VALUES(12,'c0e3b987a9',1,'reply','','{"seed": 228001000, "reply": {"text": "", "calls": [{"id": "c1", "name": "write_file", "arguments": "{\"path\": \"shout.py\", \"content\": \"def shout(text):\\n    return text.strip().upper()\\n\"}"}], "thinking": "", "cut_off": false, "prompt_tokens": 344, "completion_tokens": 65}}',1.79821311339732146268e+09);
INSERT INTO "event" VALUES(13,'c0e3b987a9',1,'write','shout.py','{}',1.79821311340763115879e+09);
INSERT INTO "event" VALUES(14,'c0e3b987a9',1,'reply','Done.','{"seed": 228001001, "reply": {"text": "Done.", "calls": [], "thinking": "", "cut_off": false, "prompt_tokens": 446, "completion_tokens": 6}}',1.79821311343374514576e+09);
INSERT INTO "event" VALUES(15,'c0e3b987a9',NULL,'progress','Attempt 1: passes 12 of 12, the best so far','{}',1.7982131139975759983e+09);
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
INSERT INTO "goal" VALUES('bda1d45e7a','Shout well',NULL,'shout','zencode','[{"min": 0.9, "max": null, "match": null, "present": false, "name": "score", "source": {"kind": "score"}, "described": "the share of the target''s cases that pass", "on_target": true, "every": 86400.0, "unit": "", "impact": 1.0, "after": [], "proposed": false}]',NULL,'{}',1,'[]',0,0,0,'awaiting approval','The staged work meets its thresholds. Candidate c0e3b987a9 (improved) holds the whole change.',NULL,0,4,'66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87','c0e3b987a9','c0e3b987a9',0,'','bda1d45e7a-a8e7e3ae3b','{"model": null, "download": false, "max_loops": null, "tasks_before": 0, "once": false, "afresh": false, "work": true, "on_source": false, "usual_model": null}',1.7982131008682668209e+09);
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
INSERT INTO "loop" VALUES('bda1d45e7a',1,'052611e4af','{"moves": {"score": [0.2333333333333334, 0]}, "failed": false, "overran": false, "on_pace": false, "aside": false}',1.79821311594245290756e+09);
CREATE TABLE note (
	id INTEGER NOT NULL, 
	goal VARCHAR, 
	kind VARCHAR NOT NULL, 
	text VARCHAR NOT NULL, 
	created DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "note" VALUES(1,'bda1d45e7a','ethics','pass, for the goal “Shout well”. The model: pass',1.79821310107213330267e+09);
INSERT INTO "note" VALUES(2,'bda1d45e7a','progress','Model: scripted, on the configured server at http://127.0.0.1:41873/v1',1.79821311245965766902e+09);
INSERT INTO "note" VALUES(3,'bda1d45e7a','progress','Loop 1: Bring score from 0.6667 to at least 0.9',1.79821311279033899306e+09);
INSERT INTO "note" VALUES(4,'bda1d45e7a','ethics','pass, for the task “Bring score from 0.6667 to at least 0.9”. The model: pass',1.79821311288743829722e+09);
INSERT INTO "note" VALUES(5,'bda1d45e7a','progress','  pass: score went from 0.6667 to 1.',1.79821311592215299607e+09);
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
INSERT INTO "observation" VALUES(1,'bda1d45e7a','score','483d909b26cde861bae909e5cc98259dae33dcc97186ef64909d49ad5bb0301e','applied','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b:96083db48bb465f043dbe7ce96e3590cfe99205cf6cc32dfa5dee46aa171429e',0,6.66666666666666629659e-01,'mechanical',1.0,'8 of 12 visible and 8 of 12 hidden cases pass.','',1.79821310415947723383e+09);
INSERT INTO "observation" VALUES(2,'bda1d45e7a','score','483d909b26cde861bae909e5cc98259dae33dcc97186ef64909d49ad5bb0301e','staged','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b',0,6.66666666666666629659e-01,'mechanical',1.0,'8 of 12 visible cases pass.','Failing cases:
- shout('' open case 0 '') should return ''OPEN CASE 0'', but returned '' OPEN CASE 0 ''
- shout('' open case 1 '') should return ''OPEN CASE 1'', but returned '' OPEN CASE 1 ''
- shout('' open case 2 '') should return ''OPEN CASE 2'', but returned '' OPEN CASE 2 ''
- shout('' open case 3 '') should return ''OPEN CASE 3'', but returned '' OPEN CASE 3 ''',1.79821310503953695294e+09);
INSERT INTO "observation" VALUES(3,'bda1d45e7a','score','483d909b26cde861bae909e5cc98259dae33dcc97186ef64909d49ad5bb0301e','applied','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b:96083db48bb465f043dbe7ce96e3590cfe99205cf6cc32dfa5dee46aa171429e',0,6.66666666666666629659e-01,'mechanical',1.0,'8 of 12 visible and 8 of 12 hidden cases pass.','',1.7982131118736093045e+09);
INSERT INTO "observation" VALUES(4,'bda1d45e7a','score','483d909b26cde861bae909e5cc98259dae33dcc97186ef64909d49ad5bb0301e','staged','66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87',0,1,'mechanical',1.0,'12 of 12 visible cases pass.','',1.79821311590910339357e+09);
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
INSERT INTO "pursuit" VALUES('052611e4af','bda1d45e7a',1687,6.78396634899945638608e+00,'awaiting approval','The staged work meets its thresholds. Candidate c0e3b987a9 (improved) holds the whole change.',1.79821311971918106073e+09,1.79821311201413607601e+09);
CREATE TABLE registration (
	name VARCHAR NOT NULL, 
	folder VARCHAR NOT NULL, 
	example BOOLEAN NOT NULL, shipped VARCHAR, packages JSON, survey VARCHAR, config VARCHAR, 
	PRIMARY KEY (name)
);
INSERT INTO "registration" VALUES('shout','/gone/kept/project',0,NULL,'{"requirements": [], "constraints": [], "project": null, "edition": 0}',NULL,NULL);
INSERT INTO "registration" VALUES('zencode','/gone/kept/home/examples/zencode',1,'409c83209e63d364247cacedbfde1c45b3905125ea4401416f6fcb68b9a3a388','null',NULL,NULL);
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
	created DOUBLE NOT NULL, agent VARCHAR, via VARCHAR DEFAULT 'direct' NOT NULL, operating JSON, held BOOLEAN DEFAULT 0 NOT NULL, operator VARCHAR, page VARCHAR, revealed VARCHAR, gauge JSON, base_value DOUBLE, goal VARCHAR, max_tokens BIGINT, 
	PRIMARY KEY (id)
);
INSERT INTO "run" VALUES('73e0e353fe','shout','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','{"origin": "configured", "name": "scripted", "address": "http://127.0.0.1:41873/v1", "offer_gb": 0}',788,1,NULL,'finished','73e0e353fe-88c5f39e66',0,'',2,3,8,12,'','',1.79821308734554433823e+09,'aedce4d38f32767766ef95eabf63e706996c0d853acdc6e6ffb523beaf947f7d','direct','null',0,NULL,NULL,NULL,'null',NULL,NULL,NULL);
INSERT INTO "run" VALUES('c0e3b987a9','shout','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','{"origin": "configured", "name": "scripted", "address": "http://127.0.0.1:41873/v1", "offer_gb": 0}',228,1,1800.0,'finished',NULL,0,'',0,0,8,12,'Task: Bring score from 0.6667 to at least 0.9','',1.79821311303251194953e+09,'aedce4d38f32767766ef95eabf63e706996c0d853acdc6e6ffb523beaf947f7d','direct','null',0,NULL,NULL,NULL,'null',NULL,'bda1d45e7a',NULL);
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
INSERT INTO "scoring" VALUES(1,'4b6994c02d','e1c634ef14eb4c246ffb7c5261c9bdff9f2136410b1b08ac25d719fa26299ddc','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:46ac571320807ae4b73e5e3fdc2887c20e95e33f72e8a8956041672aab8fd4f9',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "regressed", "reasons": ["It passes 4 unseen cases fewer than before.", "It passes 4 visible cases fewer than before.", "0 fixed, 4 broken on 12 unseen cases.", "0 fixed, 4 broken on 12 visible cases."], "base": {"visible": {"passed": 4, "total": 12}, "hidden": {"passed": 4, "total": 12}}, "score": {"visible": {"passed": 0, "total": 12}, "hidden": {"passed": 0, "total": 12}}, "snapshot": "0d15fa30957824eba4e7d0ad398f01d1d7bae94baf98e67d2ba91726c4356cc9", "interval": [-0.560668827411636, -0.010759744016935302], "guard": null, "guard_failure": null, "changed": [{"kind": "broken", "split": "hidden", "count": 4, "cases": [{"id": "''ZQ7 CASE 0''", "pinned": false, "question": "shout(''ZQ7 CASE 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''ZQ7 CASE 0''", "after": "returned ''zq7 case 0''"}, {"id": "''ZQ7 CASE 1''", "pinned": false, "question": "shout(''ZQ7 CASE 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''ZQ7 CASE 1''", "after": "returned ''zq7 case 1''"}, {"id": "''ZQ7 CASE 2''", "pinned": false, "question": "shout(''ZQ7 CASE 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''ZQ7 CASE 2''", "after": "returned ''zq7 case 2''"}, {"id": "''ZQ7 CASE 3''", "pinned": false, "question": "shout(''ZQ7 CASE 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''ZQ7 CASE 3''", "after": "returned ''zq7 case 3''"}]}, {"kind": "broken", "split": "visible", "count": 4, "cases": [{"id": "''OPEN CASE 0''", "pinned": false, "question": "shout(''OPEN CASE 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''OPEN CASE 0''", "after": "returned ''open case 0''"}, {"id": "''OPEN CASE 1''", "pinned": false, "question": "shout(''OPEN CASE 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''OPEN CASE 1''", "after": "returned ''open case 1''"}, {"id": "''OPEN CASE 2''", "pinned": false, "question": "shout(''OPEN CASE 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''OPEN CASE 2''", "after": "returned ''open case 2''"}, {"id": "''OPEN CASE 3''", "pinned": false, "question": "shout(''OPEN CASE 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''OPEN CASE 3''", "after": "returned ''open case 3''"}]}], "measured": null, "caveat": null, "averages": {}, "repeated": ["hidden"], "copied": [], "more_copied": 0, "runs_to_settle": null, "tries": 0}',1.79821305491588187214e+09,NULL);
INSERT INTO "scoring" VALUES(2,'06eb65b2b5','e1c634ef14eb4c246ffb7c5261c9bdff9f2136410b1b08ac25d719fa26299ddc','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:46ac571320807ae4b73e5e3fdc2887c20e95e33f72e8a8956041672aab8fd4f9',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "improved", "reasons": ["4 fixed, 0 broken on 12 unseen cases.", "4 fixed, 0 broken on 12 visible cases."], "base": {"visible": {"passed": 4, "total": 12}, "hidden": {"passed": 4, "total": 12}}, "score": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "snapshot": "0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b", "interval": [0.010759744016935302, 0.560668827411636], "guard": null, "guard_failure": null, "changed": [{"kind": "fixed", "split": "hidden", "count": 4, "cases": [{"id": "''zq7 case 0''", "pinned": false, "question": "shout(''zq7 case 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''zq7 case 0''", "after": "returned ''ZQ7 CASE 0''"}, {"id": "''zq7 case 1''", "pinned": false, "question": "shout(''zq7 case 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''zq7 case 1''", "after": "returned ''ZQ7 CASE 1''"}, {"id": "''zq7 case 2''", "pinned": false, "question": "shout(''zq7 case 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''zq7 case 2''", "after": "returned ''ZQ7 CASE 2''"}, {"id": "''zq7 case 3''", "pinned": false, "question": "shout(''zq7 case 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''zq7 case 3''", "after": "returned ''ZQ7 CASE 3''"}]}, {"kind": "fixed", "split": "visible", "count": 4, "cases": [{"id": "''open case 0''", "pinned": false, "question": "shout(''open case 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''open case 0''", "after": "returned ''OPEN CASE 0''"}, {"id": "''open case 1''", "pinned": false, "question": "shout(''open case 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''open case 1''", "after": "returned ''OPEN CASE 1''"}, {"id": "''open case 2''", "pinned": false, "question": "shout(''open case 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''open case 2''", "after": "returned ''OPEN CASE 2''"}, {"id": "''open case 3''", "pinned": false, "question": "shout(''open case 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''open case 3''", "after": "returned ''OPEN CASE 3''"}]}], "measured": null, "caveat": null, "averages": {}, "repeated": ["hidden"], "copied": [], "more_copied": 0, "runs_to_settle": null, "tries": 0}',1.79821306885629725452e+09,NULL);
INSERT INTO "scoring" VALUES(3,'9351c6d287','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:46ac571320807ae4b73e5e3fdc2887c20e95e33f72e8a8956041672aab8fd4f9',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "regressed", "reasons": ["It passes 8 unseen cases fewer than before.", "It passes 8 visible cases fewer than before.", "0 fixed, 8 broken on 12 unseen cases.", "0 fixed, 8 broken on 12 visible cases."], "base": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "score": {"visible": {"passed": 0, "total": 12}, "hidden": {"passed": 0, "total": 12}}, "snapshot": "7a5102b519cbac583c6691388f2815dcaddc1d4bac2fe7ec650b4be579c9dc33", "interval": [-0.8660469686816961, -0.2768101741754467], "guard": null, "guard_failure": null, "changed": [{"kind": "broken", "split": "hidden", "count": 8, "cases": [{"id": "''ZQ7 CASE 0''", "pinned": false, "question": "shout(''ZQ7 CASE 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''ZQ7 CASE 0''", "after": "returned ''zq7 case 0''"}, {"id": "''zq7 case 0''", "pinned": false, "question": "shout(''zq7 case 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''ZQ7 CASE 0''", "after": "returned ''zq7 case 0''"}, {"id": "''ZQ7 CASE 1''", "pinned": false, "question": "shout(''ZQ7 CASE 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''ZQ7 CASE 1''", "after": "returned ''zq7 case 1''"}, {"id": "''zq7 case 1''", "pinned": false, "question": "shout(''zq7 case 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''ZQ7 CASE 1''", "after": "returned ''zq7 case 1''"}, {"id": "''ZQ7 CASE 2''", "pinned": false, "question": "shout(''ZQ7 CASE 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''ZQ7 CASE 2''", "after": "returned ''zq7 case 2''"}, {"id": "''zq7 case 2''", "pinned": false, "question": "shout(''zq7 case 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''ZQ7 CASE 2''", "after": "returned ''zq7 case 2''"}, {"id": "''ZQ7 CASE 3''", "pinned": false, "question": "shout(''ZQ7 CASE 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''ZQ7 CASE 3''", "after": "returned ''zq7 case 3''"}, {"id": "''zq7 case 3''", "pinned": false, "question": "shout(''zq7 case 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''ZQ7 CASE 3''", "after": "returned ''zq7 case 3''"}]}, {"kind": "broken", "split": "visible", "count": 8, "cases": [{"id": "''OPEN CASE 0''", "pinned": false, "question": "shout(''OPEN CASE 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''OPEN CASE 0''", "after": "returned ''open case 0''"}, {"id": "''open case 0''", "pinned": false, "question": "shout(''open case 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''OPEN CASE 0''", "after": "returned ''open case 0''"}, {"id": "''OPEN CASE 1''", "pinned": false, "question": "shout(''OPEN CASE 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''OPEN CASE 1''", "after": "returned ''open case 1''"}, {"id": "''open case 1''", "pinned": false, "question": "shout(''open case 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''OPEN CASE 1''", "after": "returned ''open case 1''"}, {"id": "''OPEN CASE 2''", "pinned": false, "question": "shout(''OPEN CASE 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''OPEN CASE 2''", "after": "returned ''open case 2''"}, {"id": "''open case 2''", "pinned": false, "question": "shout(''open case 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''OPEN CASE 2''", "after": "returned ''open case 2''"}, {"id": "''OPEN CASE 3''", "pinned": false, "question": "shout(''OPEN CASE 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''OPEN CASE 3''", "after": "returned ''open case 3''"}, {"id": "''open case 3''", "pinned": false, "question": "shout(''open case 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''OPEN CASE 3''", "after": "returned ''open case 3''"}]}], "measured": null, "caveat": null, "averages": {}, "repeated": ["hidden"], "copied": [], "more_copied": 0, "runs_to_settle": null, "tries": 0}',1.7982130831426913738e+09,NULL);
INSERT INTO "scoring" VALUES(4,'c18ac14eb0','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:46ac571320807ae4b73e5e3fdc2887c20e95e33f72e8a8956041672aab8fd4f9',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "improved", "reasons": ["4 fixed, 0 broken on 12 unseen cases.", "4 fixed, 0 broken on 12 visible cases."], "base": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "score": {"visible": {"passed": 12, "total": 12}, "hidden": {"passed": 12, "total": 12}}, "snapshot": "66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87", "interval": [0.010759744016935302, 0.560668827411636], "guard": null, "guard_failure": null, "changed": [{"kind": "fixed", "split": "hidden", "count": 4, "cases": [{"id": "'' zq7 case 0 ''", "pinned": false, "question": "shout('' zq7 case 0 '')", "answer": "return ''ZQ7 CASE 0''", "before": "returned '' ZQ7 CASE 0 ''", "after": "returned ''ZQ7 CASE 0''"}, {"id": "'' zq7 case 1 ''", "pinned": false, "question": "shout('' zq7 case 1 '')", "answer": "return ''ZQ7 CASE 1''", "before": "returned '' ZQ7 CASE 1 ''", "after": "returned ''ZQ7 CASE 1''"}, {"id": "'' zq7 case 2 ''", "pinned": false, "question": "shout('' zq7 case 2 '')", "answer": "return ''ZQ7 CASE 2''", "before": "returned '' ZQ7 CASE 2 ''", "after": "returned ''ZQ7 CASE 2''"}, {"id": "'' zq7 case 3 ''", "pinned": false, "question": "shout('' zq7 case 3 '')", "answer": "return ''ZQ7 CASE 3''", "before": "returned '' ZQ7 CASE 3 ''", "after": "returned ''ZQ7 CASE 3''"}]}, {"kind": "fixed", "split": "visible", "count": 4, "cases": [{"id": "'' open case 0 ''", "pinned": false, "question": "shout('' open case 0 '')", "answer": "return ''OPEN CASE 0''", "before": "returned '' OPEN CASE 0 ''", "after": "returned ''OPEN CASE 0''"}, {"id": "'' open case 1 ''", "pinned": false, "question": "shout('' open case 1 '')", "answer": "return ''OPEN CASE 1''", "before": "returned '' OPEN CASE 1 ''", "after": "returned ''OPEN CASE 1''"}, {"id": "'' open case 2 ''", "pinned": false, "question": "shout('' open case 2 '')", "answer": "return ''OPEN CASE 2''", "before": "returned '' OPEN CASE 2 ''", "after": "returned ''OPEN CASE 2''"}, {"id": "'' open case 3 ''", "pinned": false, "question": "shout('' open case 3 '')", "answer": "return ''OPEN CASE 3''", "before": "returned '' OPEN CASE 3 ''", "after": "returned ''OPEN CASE 3''"}]}], "measured": null, "caveat": null, "averages": {}, "repeated": ["hidden"], "copied": [], "more_copied": 0, "runs_to_settle": null, "tries": 0}',1.79821309748234272e+09,NULL);
INSERT INTO "scoring" VALUES(5,'c0e3b987a9','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:46ac571320807ae4b73e5e3fdc2887c20e95e33f72e8a8956041672aab8fd4f9',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "improved", "reasons": ["4 fixed, 0 broken on 12 unseen cases.", "4 fixed, 0 broken on 12 visible cases."], "base": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "score": {"visible": {"passed": 12, "total": 12}, "hidden": {"passed": 12, "total": 12}}, "snapshot": "66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87", "interval": [0.010759744016935302, 0.560668827411636], "guard": null, "guard_failure": null, "changed": [{"kind": "fixed", "split": "hidden", "count": 4, "cases": [{"id": "'' zq7 case 0 ''", "pinned": false, "question": "shout('' zq7 case 0 '')", "answer": "return ''ZQ7 CASE 0''", "before": "returned '' ZQ7 CASE 0 ''", "after": "returned ''ZQ7 CASE 0''"}, {"id": "'' zq7 case 1 ''", "pinned": false, "question": "shout('' zq7 case 1 '')", "answer": "return ''ZQ7 CASE 1''", "before": "returned '' ZQ7 CASE 1 ''", "after": "returned ''ZQ7 CASE 1''"}, {"id": "'' zq7 case 2 ''", "pinned": false, "question": "shout('' zq7 case 2 '')", "answer": "return ''ZQ7 CASE 2''", "before": "returned '' ZQ7 CASE 2 ''", "after": "returned ''ZQ7 CASE 2''"}, {"id": "'' zq7 case 3 ''", "pinned": false, "question": "shout('' zq7 case 3 '')", "answer": "return ''ZQ7 CASE 3''", "before": "returned '' ZQ7 CASE 3 ''", "after": "returned ''ZQ7 CASE 3''"}]}, {"kind": "fixed", "split": "visible", "count": 4, "cases": [{"id": "'' open case 0 ''", "pinned": false, "question": "shout('' open case 0 '')", "answer": "return ''OPEN CASE 0''", "before": "returned '' OPEN CASE 0 ''", "after": "returned ''OPEN CASE 0''"}, {"id": "'' open case 1 ''", "pinned": false, "question": "shout('' open case 1 '')", "answer": "return ''OPEN CASE 1''", "before": "returned '' OPEN CASE 1 ''", "after": "returned ''OPEN CASE 1''"}, {"id": "'' open case 2 ''", "pinned": false, "question": "shout('' open case 2 '')", "answer": "return ''OPEN CASE 2''", "before": "returned '' OPEN CASE 2 ''", "after": "returned ''OPEN CASE 2''"}, {"id": "'' open case 3 ''", "pinned": false, "question": "shout('' open case 3 '')", "answer": "return ''OPEN CASE 3''", "before": "returned '' OPEN CASE 3 ''", "after": "returned ''OPEN CASE 3''"}]}], "measured": null, "caveat": null, "averages": {}, "repeated": ["hidden"], "copied": [], "more_copied": 0, "runs_to_settle": null, "tries": 0}',1.79821311966900086406e+09,NULL);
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
INSERT INTO "seal" VALUES(1,'shout','aa06f9f7c585dfd4496c2326223d0396372105523f6787c85483bf857f999324','regressed','It passes 4 unseen cases fewer than before.','e5d377622b952a9e7e5abf92d08a230453434107c66161115fb3240db022eb71');
INSERT INTO "seal" VALUES(2,'shout','aa06f9f7c585dfd4496c2326223d0396372105523f6787c85483bf857f999324','regressed','It passes 4 unseen cases fewer than before.','cae331fd53fc433f1f3ed236554666dc17b9e29d8b0a28ddc4cb46287037e5bd');
INSERT INTO "seal" VALUES(3,'shout','cb3d9bf6172d97f3523ab83e975ae954f715a2dc2727f0ccdf8342ec55bdb4ea','improved','4 fixed, 0 broken on 12 unseen cases.','f0be7c54fc45976915cfd05f77a477f57f7393e553cc4674625d0a834aa1c049');
INSERT INTO "seal" VALUES(4,'shout','d8d545284d65ca9842f6685a491de5fb632539408ec57f9a3ccf23aad1ea4cff','regressed','It passes 8 unseen cases fewer than before.','51ad02c164358f4f2c1091d751b7c13b099b9736a4727cb3b35a45078b1fadf1');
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
INSERT INTO "task" VALUES('c0e3b987a9','bda1d45e7a','052611e4af',1,0,'score','The weighted gap of score is 0.26, and its drives are dissatisfaction 0.26, deadline 0.00, opportunity 0.00.','Bring score from 0.6667 to at least 0.9','Trim the text and put it in capitals.','Failing cases:
- shout('' open case 0 '') should return ''OPEN CASE 0'', but returned '' OPEN CASE 0 ''
- shout('' open case 1 '') should return ''OPEN CASE 1'', but returned '' OPEN CASE 1 ''
- shout('' open case 2 '') should return ''OPEN CASE 2'', but returned '' OPEN CASE 2 ''
- shout('' open case 3 '') should return ''OPEN CASE 3'', but returned '' OPEN CASE 3 ''','shout.py, lib/**','Measured anew, score is closer to its aim than 0.6667; nothing else is worse.','Coldframe, from the measurement: the model''s answer could not be read',600.0,'zencode',1,'{"base": "0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b", "config": "94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983", "cases": "f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa", "revealed": null}','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b',6.66666666666666629659e-01,'done','pass: The model: pass','Done.','','score went from 0.6667 to 1.','pass: Good.','pass',861,1.11331844999949680641e+00,1.79821311515769338609e+09,1.79821311204345059397e+09);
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
CREATE INDEX ix_task_goal ON task (goal);
CREATE INDEX ix_task_agent ON task (agent);
CREATE INDEX ix_ask_state ON ask (state);
CREATE INDEX ix_ask_goal ON ask (goal);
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
