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
INSERT INTO "attempt" VALUES('06b1c8ee49',1,'6a836276d145febf04aa460192b12149023fbb038f346694e128d35270511ff2','0d15fa30957824eba4e7d0ad398f01d1d7bae94baf98e67d2ba91726c4356cc9','fence',0,NULL,237,0.728953785000158,0,NULL,'0',NULL);
INSERT INTO "attempt" VALUES('1cf5b8bd86',1,'6a836276d145febf04aa460192b12149023fbb038f346694e128d35270511ff2','0d15fa30957824eba4e7d0ad398f01d1d7bae94baf98e67d2ba91726c4356cc9','fence',0,NULL,237,1.29775033099986103479e+00,0,NULL,'0',NULL);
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
INSERT INTO "candidate" VALUES('735c605dea','shout','6731f096f4886bb92048b8c47af3f0b6accbaaca683e3f87d2451ccd7d945f2e',NULL,NULL,'Submitted from /gone/tmpjk7a4kah',0,'improved','4 fixed, 0 broken on 12 unseen cases.','applied',1.79851722680816888816e+09,0,0);
INSERT INTO "candidate" VALUES('83cb1659a4','shout','264b3966ae03676abba99190d90a569e2d9d9dba81b2821c26bff524cb549fa3',NULL,NULL,'Submitted from /gone/tmpq6it_pre',0,'improved','4 fixed, 0 broken on 12 unseen cases.','waiting',1.79851725297613310814e+09,0,0);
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
INSERT INTO "decision" VALUES(1,'735c605dea',1,'apply','','00561666ed',1.79851724196867346762e+09);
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
INSERT INTO "event" VALUES(1,'06b1c8ee49',NULL,'progress','Sandbox: Podman 4.3.1, no network, limits checked from inside','{}',1.79851727989780020718e+09);
INSERT INTO "event" VALUES(2,'06b1c8ee49',NULL,'progress','Today''s source passes 8 of 12 visible cases.','{}',1.79851728076412916181e+09);
INSERT INTO "event" VALUES(3,'06b1c8ee49',NULL,'progress','Model: scripted, on the configured server at http://127.0.0.1:43789/v1','{}',1.7985172807770266533e+09);
INSERT INTO "event" VALUES(4,'06b1c8ee49',1,'message','Trim the text and put it in capitals.

Failing cases:
- shout('' open case 0 '') should return ''OPEN CASE 0'', but returned '' OPEN CASE 0 ''','{}',1798517281.19485);
INSERT INTO "event" VALUES(5,'06b1c8ee49',1,'reply','```python
def shout(text):
    return text.lower()
```','{"seed": 978001000, "reply": {"text": "```python\ndef shout(text):\n    return text.lower()\n```", "calls": [], "thinking": "", "cut_off": false, "prompt_tokens": 213, "completion_tokens": 24}}',1.79851728145216870308e+09);
INSERT INTO "event" VALUES(6,'06b1c8ee49',1,'write','shout.py','{}',1.79851728147890138629e+09);
INSERT INTO "event" VALUES(7,'06b1c8ee49',NULL,'progress','Attempt 1: passes 0 of 12','{}',1.79851728179613113397e+09);
INSERT INTO "event" VALUES(8,'06b1c8ee49',2,'message','Trim the text and put it in capitals.

Failing cases:
- shout('' open case 2 '') should return ''OPEN CASE 2'', but returned '' OPEN CASE 2 ''','{}',1.79851728204899048799e+09);
INSERT INTO "event" VALUES(9,'1cf5b8bd86',NULL,'progress','Sandbox: Podman 4.3.1, no network, limits checked from inside','{}',1.79851729787853622435e+09);
INSERT INTO "event" VALUES(10,'1cf5b8bd86',NULL,'progress','Today''s source passes 8 of 12 visible cases.','{}',1.79851729887666845326e+09);
INSERT INTO "event" VALUES(11,'1cf5b8bd86',NULL,'progress','Model: scripted, on the configured server at http://127.0.0.1:43789/v1','{}',1.7985172988895115852e+09);
INSERT INTO "event" VALUES(12,'1cf5b8bd86',1,'message','Trim the text and put it in capitals.

Failing cases:
- shout('' open case 2 '') should return ''OPEN CASE 2'', but returned '' OPEN CASE 2 ''','{}',1.79851729953177070621e+09);
INSERT INTO "event" VALUES(13,'1cf5b8bd86',1,'reply','```python
def shout(text):
    return text.lower()
```','{"seed": 235001000, "reply": {"text": "```python\ndef shout(text):\n    return text.lower()\n```", "calls": [], "thinking": "", "cut_off": false, "prompt_tokens": 213, "completion_tokens": 24}}',1.79851730007635164263e+09);
INSERT INTO "event" VALUES(14,'1cf5b8bd86',1,'write','shout.py','{}',1.79851730013290357591e+09);
INSERT INTO "event" VALUES(15,'1cf5b8bd86',NULL,'progress','Attempt 1: passes 0 of 12','{}',1.79851730067289662358e+09);
INSERT INTO "event" VALUES(16,'1cf5b8bd86',2,'message','Trim the text and put it in capitals.

Failing cases:
- shout('' open case 1 '') should return ''OPEN CASE 1'', but returned '' OPEN CASE 1 ''','{}',1.79851730144135808948e+09);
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
CREATE TABLE note (
	id INTEGER NOT NULL, 
	goal VARCHAR, 
	kind VARCHAR NOT NULL, 
	text VARCHAR NOT NULL, 
	created DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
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
INSERT INTO "run" VALUES('06b1c8ee49','shout','6a836276d145febf04aa460192b12149023fbb038f346694e128d35270511ff2','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','{"origin": "configured", "name": "scripted", "address": "http://127.0.0.1:43789/v1", "offer_gb": 0}',978,8,NULL,'paused','06b1c8ee49-e9f07f144e',0,'',0,0,8,12,'http://127.0.0.1:43789/v1 refused to run scripted: Error code: 401 - Key expired','Set COLDFRAME_API_KEY to a key that this server accepts.',1.79851727688829970356e+09,'aedce4d38f32767766ef95eabf63e706996c0d853acdc6e6ffb523beaf947f7d','direct','null',0,NULL,NULL,NULL,'null',NULL,NULL,NULL);
INSERT INTO "run" VALUES('1cf5b8bd86','shout','6a836276d145febf04aa460192b12149023fbb038f346694e128d35270511ff2','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','{"origin": "configured", "name": "scripted", "address": "http://127.0.0.1:43789/v1", "offer_gb": 0}',235,8,NULL,'running','1cf5b8bd86-8517bb81d4',0,'Attempt 2 of at most 8',0,0,8,12,'','',1.79851729525323843954e+09,'aedce4d38f32767766ef95eabf63e706996c0d853acdc6e6ffb523beaf947f7d','direct','null',0,NULL,NULL,NULL,'null',NULL,NULL,NULL);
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
INSERT INTO "scoring" VALUES(1,'735c605dea','e1c634ef14eb4c246ffb7c5261c9bdff9f2136410b1b08ac25d719fa26299ddc','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:b550b9c40a8f2230c021177c8367030fbda0f8de477a5a55876839cd1a1696f3',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "improved", "reasons": ["4 fixed, 0 broken on 12 unseen cases.", "4 fixed, 0 broken on 12 visible cases."], "base": {"visible": {"passed": 4, "total": 12}, "hidden": {"passed": 4, "total": 12}}, "score": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "snapshot": "6a836276d145febf04aa460192b12149023fbb038f346694e128d35270511ff2", "interval": [0.010759744016935302, 0.560668827411636], "guard": null, "guard_failure": null, "changed": [{"kind": "fixed", "split": "hidden", "count": 4, "cases": [{"id": "''zq7 case 0''", "pinned": false, "question": "shout(''zq7 case 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''zq7 case 0''", "after": "returned ''ZQ7 CASE 0''"}, {"id": "''zq7 case 1''", "pinned": false, "question": "shout(''zq7 case 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''zq7 case 1''", "after": "returned ''ZQ7 CASE 1''"}, {"id": "''zq7 case 2''", "pinned": false, "question": "shout(''zq7 case 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''zq7 case 2''", "after": "returned ''ZQ7 CASE 2''"}, {"id": "''zq7 case 3''", "pinned": false, "question": "shout(''zq7 case 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''zq7 case 3''", "after": "returned ''ZQ7 CASE 3''"}]}, {"kind": "fixed", "split": "visible", "count": 4, "cases": [{"id": "''open case 0''", "pinned": false, "question": "shout(''open case 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''open case 0''", "after": "returned ''OPEN CASE 0''"}, {"id": "''open case 1''", "pinned": false, "question": "shout(''open case 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''open case 1''", "after": "returned ''OPEN CASE 1''"}, {"id": "''open case 2''", "pinned": false, "question": "shout(''open case 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''open case 2''", "after": "returned ''OPEN CASE 2''"}, {"id": "''open case 3''", "pinned": false, "question": "shout(''open case 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''open case 3''", "after": "returned ''OPEN CASE 3''"}]}], "groups": [], "measured": null, "caveat": null, "averages": {}, "repeated": ["hidden"], "copied": [], "more_copied": 0, "runs_to_settle": null, "tries": 0}',1.79851723799325203894e+09,NULL);
INSERT INTO "scoring" VALUES(2,'83cb1659a4','6a836276d145febf04aa460192b12149023fbb038f346694e128d35270511ff2','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:b550b9c40a8f2230c021177c8367030fbda0f8de477a5a55876839cd1a1696f3',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "improved", "reasons": ["4 fixed, 0 broken on 12 unseen cases.", "4 fixed, 0 broken on 12 visible cases."], "base": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "score": {"visible": {"passed": 12, "total": 12}, "hidden": {"passed": 12, "total": 12}}, "snapshot": "2c019a8e516c9c720f7e747554d989e879140f8142f52e442155948fd5c99c2d", "interval": [0.010759744016935302, 0.560668827411636], "guard": null, "guard_failure": null, "changed": [{"kind": "fixed", "split": "hidden", "count": 4, "cases": [{"id": "'' zq7 case 0 ''", "pinned": false, "question": "shout('' zq7 case 0 '')", "answer": "return ''ZQ7 CASE 0''", "before": "returned '' ZQ7 CASE 0 ''", "after": "returned ''ZQ7 CASE 0''"}, {"id": "'' zq7 case 1 ''", "pinned": false, "question": "shout('' zq7 case 1 '')", "answer": "return ''ZQ7 CASE 1''", "before": "returned '' ZQ7 CASE 1 ''", "after": "returned ''ZQ7 CASE 1''"}, {"id": "'' zq7 case 2 ''", "pinned": false, "question": "shout('' zq7 case 2 '')", "answer": "return ''ZQ7 CASE 2''", "before": "returned '' ZQ7 CASE 2 ''", "after": "returned ''ZQ7 CASE 2''"}, {"id": "'' zq7 case 3 ''", "pinned": false, "question": "shout('' zq7 case 3 '')", "answer": "return ''ZQ7 CASE 3''", "before": "returned '' ZQ7 CASE 3 ''", "after": "returned ''ZQ7 CASE 3''"}]}, {"kind": "fixed", "split": "visible", "count": 4, "cases": [{"id": "'' open case 0 ''", "pinned": false, "question": "shout('' open case 0 '')", "answer": "return ''OPEN CASE 0''", "before": "returned '' OPEN CASE 0 ''", "after": "returned ''OPEN CASE 0''"}, {"id": "'' open case 1 ''", "pinned": false, "question": "shout('' open case 1 '')", "answer": "return ''OPEN CASE 1''", "before": "returned '' OPEN CASE 1 ''", "after": "returned ''OPEN CASE 1''"}, {"id": "'' open case 2 ''", "pinned": false, "question": "shout('' open case 2 '')", "answer": "return ''OPEN CASE 2''", "before": "returned '' OPEN CASE 2 ''", "after": "returned ''OPEN CASE 2''"}, {"id": "'' open case 3 ''", "pinned": false, "question": "shout('' open case 3 '')", "answer": "return ''OPEN CASE 3''", "before": "returned '' OPEN CASE 3 ''", "after": "returned ''OPEN CASE 3''"}]}], "groups": [], "measured": null, "caveat": null, "averages": {}, "repeated": ["hidden"], "copied": [], "more_copied": 0, "runs_to_settle": null, "tries": 0}',1.79851726101839804652e+09,NULL);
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
INSERT INTO "seal" VALUES(1,'shout','6731f096f4886bb92048b8c47af3f0b6accbaaca683e3f87d2451ccd7d945f2e','improved','4 fixed, 0 broken on 12 unseen cases.','748422c8f08e08b145a768ce29f5ea06c2d3211d7b0436405179c8c3907b57ac');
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
CREATE INDEX ix_task_agent ON task (agent);
CREATE INDEX ix_task_goal ON task (goal);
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
