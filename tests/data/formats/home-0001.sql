BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE attempt (
	run VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	parent VARCHAR NOT NULL, 
	snapshot VARCHAR NOT NULL, 
	style VARCHAR NOT NULL, 
	passed INTEGER NOT NULL, 
	flaw VARCHAR, 
	tokens INTEGER NOT NULL, 
	seconds FLOAT NOT NULL, 
	PRIMARY KEY (run, number), 
	FOREIGN KEY(run) REFERENCES run (id)
);
INSERT INTO "attempt" VALUES('f25f6b8522',1,'0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87','tools',12,NULL,861,1.49609494399999221059e+00);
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
	created DOUBLE NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(run) REFERENCES run (id), 
	UNIQUE (run)
);
INSERT INTO "candidate" VALUES('69d4571641','shout','aa06f9f7c585dfd4496c2326223d0396372105523f6787c85483bf857f999324',NULL,NULL,'Submitted from /gone/tmp6wdttp41',0,'regressed','It passes 4 unseen cases fewer than before.','undone',1.79820931757801175119e+09);
INSERT INTO "candidate" VALUES('b134242e1e','shout','cb3d9bf6172d97f3523ab83e975ae954f715a2dc2727f0ccdf8342ec55bdb4ea',NULL,NULL,'Submitted from /gone/tmpe3ett5n7',0,'improved','4 fixed, 0 broken on 12 unseen cases.','applied',1.79820932953462409974e+09);
INSERT INTO "candidate" VALUES('3f15344f69','shout','d8d545284d65ca9842f6685a491de5fb632539408ec57f9a3ccf23aad1ea4cff',NULL,NULL,'Submitted from /gone/tmpj04ulbjz',0,'regressed','It passes 8 unseen cases fewer than before.','rejected',1.79820934051134181021e+09);
INSERT INTO "candidate" VALUES('de4b3e7008','shout','3eb6b4680e6b44139954f6658a851510f476b8c306f213254ae0992ff9041940','f25f6b8522',1,'ZenCode with scripted',0,'improved','4 fixed, 0 broken on 12 unseen cases.','waiting',1.79820935777740645408e+09);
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
INSERT INTO "decision" VALUES(1,'69d4571641',1,'apply','To see what happens.','2842f49d7a',1.79820932789182949063e+09);
INSERT INTO "decision" VALUES(2,'69d4571641',1,'undo','','e46fdcb016',1.79820932796754240985e+09);
INSERT INTO "decision" VALUES(3,'b134242e1e',2,'apply','','d82bd5aa81',1.79820933905136084553e+09);
INSERT INTO "decision" VALUES(4,'3f15344f69',3,'reject','It whispers.',NULL,1.79820934782300400735e+09);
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
INSERT INTO "event" VALUES(1,'f25f6b8522',NULL,'progress','Sandbox: Podman 4.3.1, no network, limits checked from inside','{}',1.7982093553160438538e+09);
INSERT INTO "event" VALUES(2,'f25f6b8522',NULL,'progress','Today''s source passes 8 of 12 visible cases.','{}',1.79820935602703499793e+09);
INSERT INTO "event" VALUES(3,'f25f6b8522',NULL,'progress','Model: scripted, on the configured server at http://127.0.0.1:36801/v1','{}',1.79820935604860901836e+09);
INSERT INTO "event" VALUES(4,'f25f6b8522',1,'message','Trim the text and put it in capitals.

Failing cases:
- shout('' open case 3 '') should return ''OPEN CASE 3'', but returned '' OPEN CASE 3 ''
- shout('' open case 1 '') should return ''OPEN CASE 1'', but returned '' OPEN CASE 1 ''
- shout('' open case 0 '') should return ''OPEN CASE 0'', but returned '' OPEN CASE 0 ''
- shout('' open case 2 '') should return ''OPEN CASE 2'', but returned '' OPEN CASE 2 ''','{}',1.79820935666210579874e+09);
INSERT INTO "event" VALUES(5,'f25f6b8522',1,'reply','','{"seed": 660001000, "reply": {"text": "", "calls": [{"id": "c1", "name": "write_file", "arguments": "{\"path\": \"shout.py\", \"content\": \"def shout(text):\\n    return text.strip().upper()\\n\"}"}], "thinking": "", "cut_off": false, "prompt_tokens": 344, "completion_tokens": 65}}',1.79820935675568795205e+09);
INSERT INTO "event" VALUES(6,'f25f6b8522',1,'write','shout.py','{}',1.7982093567804274559e+09);
INSERT INTO "event" VALUES(7,'f25f6b8522',1,'reply','Done.','{"seed": 660001001, "reply": {"text": "Done.", "calls": [], "thinking": "", "cut_off": false, "prompt_tokens": 446, "completion_tokens": 6}}',1.79820935681378078459e+09);
INSERT INTO "event" VALUES(8,'f25f6b8522',NULL,'progress','Attempt 1: passes 12 of 12, the best so far','{}',1.79820935768450331686e+09);
CREATE TABLE registration (
	name VARCHAR NOT NULL, 
	folder VARCHAR NOT NULL, 
	example BOOLEAN NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "registration" VALUES('shout','/gone/kept/project',0);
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
	created DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "run" VALUES('f25f6b8522','shout','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','{"origin": "configured", "name": "scripted", "address": "http://127.0.0.1:36801/v1", "offer_gb": 0}',660,1,NULL,'finished','f25f6b8522-fb7a70b1e3',0,'',0,0,8,12,'','',1.79820935132087159156e+09);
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
	created DOUBLE NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(candidate) REFERENCES candidate (id)
);
INSERT INTO "scoring" VALUES(1,'69d4571641','e1c634ef14eb4c246ffb7c5261c9bdff9f2136410b1b08ac25d719fa26299ddc','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:46ac571320807ae4b73e5e3fdc2887c20e95e33f72e8a8956041672aab8fd4f9',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "regressed", "reasons": ["It passes 4 unseen cases fewer than before.", "It passes 4 visible cases fewer than before.", "0 fixed, 4 broken on 12 unseen cases.", "0 fixed, 4 broken on 12 visible cases."], "base": {"visible": {"passed": 4, "total": 12}, "hidden": {"passed": 4, "total": 12}}, "score": {"visible": {"passed": 0, "total": 12}, "hidden": {"passed": 0, "total": 12}}, "snapshot": "0d15fa30957824eba4e7d0ad398f01d1d7bae94baf98e67d2ba91726c4356cc9", "interval": [-0.560668827411636, -0.010759744016935302], "guard": null, "guard_failure": null, "changed": [{"kind": "broken", "split": "hidden", "count": 4, "cases": [{"id": "''ZQ7 CASE 0''", "pinned": false, "question": "shout(''ZQ7 CASE 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''ZQ7 CASE 0''", "after": "returned ''zq7 case 0''"}, {"id": "''ZQ7 CASE 1''", "pinned": false, "question": "shout(''ZQ7 CASE 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''ZQ7 CASE 1''", "after": "returned ''zq7 case 1''"}, {"id": "''ZQ7 CASE 2''", "pinned": false, "question": "shout(''ZQ7 CASE 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''ZQ7 CASE 2''", "after": "returned ''zq7 case 2''"}, {"id": "''ZQ7 CASE 3''", "pinned": false, "question": "shout(''ZQ7 CASE 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''ZQ7 CASE 3''", "after": "returned ''zq7 case 3''"}]}, {"kind": "broken", "split": "visible", "count": 4, "cases": [{"id": "''OPEN CASE 0''", "pinned": false, "question": "shout(''OPEN CASE 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''OPEN CASE 0''", "after": "returned ''open case 0''"}, {"id": "''OPEN CASE 1''", "pinned": false, "question": "shout(''OPEN CASE 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''OPEN CASE 1''", "after": "returned ''open case 1''"}, {"id": "''OPEN CASE 2''", "pinned": false, "question": "shout(''OPEN CASE 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''OPEN CASE 2''", "after": "returned ''open case 2''"}, {"id": "''OPEN CASE 3''", "pinned": false, "question": "shout(''OPEN CASE 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''OPEN CASE 3''", "after": "returned ''open case 3''"}]}]}',1.79820932395394611361e+09);
INSERT INTO "scoring" VALUES(2,'b134242e1e','e1c634ef14eb4c246ffb7c5261c9bdff9f2136410b1b08ac25d719fa26299ddc','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:46ac571320807ae4b73e5e3fdc2887c20e95e33f72e8a8956041672aab8fd4f9',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "improved", "reasons": ["4 fixed, 0 broken on 12 unseen cases.", "4 fixed, 0 broken on 12 visible cases."], "base": {"visible": {"passed": 4, "total": 12}, "hidden": {"passed": 4, "total": 12}}, "score": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "snapshot": "0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b", "interval": [0.010759744016935302, 0.560668827411636], "guard": null, "guard_failure": null, "changed": [{"kind": "fixed", "split": "hidden", "count": 4, "cases": [{"id": "''zq7 case 0''", "pinned": false, "question": "shout(''zq7 case 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''zq7 case 0''", "after": "returned ''ZQ7 CASE 0''"}, {"id": "''zq7 case 1''", "pinned": false, "question": "shout(''zq7 case 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''zq7 case 1''", "after": "returned ''ZQ7 CASE 1''"}, {"id": "''zq7 case 2''", "pinned": false, "question": "shout(''zq7 case 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''zq7 case 2''", "after": "returned ''ZQ7 CASE 2''"}, {"id": "''zq7 case 3''", "pinned": false, "question": "shout(''zq7 case 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''zq7 case 3''", "after": "returned ''ZQ7 CASE 3''"}]}, {"kind": "fixed", "split": "visible", "count": 4, "cases": [{"id": "''open case 0''", "pinned": false, "question": "shout(''open case 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''open case 0''", "after": "returned ''OPEN CASE 0''"}, {"id": "''open case 1''", "pinned": false, "question": "shout(''open case 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''open case 1''", "after": "returned ''OPEN CASE 1''"}, {"id": "''open case 2''", "pinned": false, "question": "shout(''open case 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''open case 2''", "after": "returned ''OPEN CASE 2''"}, {"id": "''open case 3''", "pinned": false, "question": "shout(''open case 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''open case 3''", "after": "returned ''OPEN CASE 3''"}]}]}',1.79820933582596778873e+09);
INSERT INTO "scoring" VALUES(3,'3f15344f69','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:46ac571320807ae4b73e5e3fdc2887c20e95e33f72e8a8956041672aab8fd4f9',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "regressed", "reasons": ["It passes 8 unseen cases fewer than before.", "It passes 8 visible cases fewer than before.", "0 fixed, 8 broken on 12 unseen cases.", "0 fixed, 8 broken on 12 visible cases."], "base": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "score": {"visible": {"passed": 0, "total": 12}, "hidden": {"passed": 0, "total": 12}}, "snapshot": "7a5102b519cbac583c6691388f2815dcaddc1d4bac2fe7ec650b4be579c9dc33", "interval": [-0.8660469686816961, -0.2768101741754467], "guard": null, "guard_failure": null, "changed": [{"kind": "broken", "split": "hidden", "count": 8, "cases": [{"id": "''ZQ7 CASE 0''", "pinned": false, "question": "shout(''ZQ7 CASE 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''ZQ7 CASE 0''", "after": "returned ''zq7 case 0''"}, {"id": "''zq7 case 0''", "pinned": false, "question": "shout(''zq7 case 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''ZQ7 CASE 0''", "after": "returned ''zq7 case 0''"}, {"id": "''ZQ7 CASE 1''", "pinned": false, "question": "shout(''ZQ7 CASE 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''ZQ7 CASE 1''", "after": "returned ''zq7 case 1''"}, {"id": "''zq7 case 1''", "pinned": false, "question": "shout(''zq7 case 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''ZQ7 CASE 1''", "after": "returned ''zq7 case 1''"}, {"id": "''ZQ7 CASE 2''", "pinned": false, "question": "shout(''ZQ7 CASE 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''ZQ7 CASE 2''", "after": "returned ''zq7 case 2''"}, {"id": "''zq7 case 2''", "pinned": false, "question": "shout(''zq7 case 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''ZQ7 CASE 2''", "after": "returned ''zq7 case 2''"}, {"id": "''ZQ7 CASE 3''", "pinned": false, "question": "shout(''ZQ7 CASE 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''ZQ7 CASE 3''", "after": "returned ''zq7 case 3''"}, {"id": "''zq7 case 3''", "pinned": false, "question": "shout(''zq7 case 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''ZQ7 CASE 3''", "after": "returned ''zq7 case 3''"}]}, {"kind": "broken", "split": "visible", "count": 8, "cases": [{"id": "''OPEN CASE 0''", "pinned": false, "question": "shout(''OPEN CASE 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''OPEN CASE 0''", "after": "returned ''open case 0''"}, {"id": "''open case 0''", "pinned": false, "question": "shout(''open case 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''OPEN CASE 0''", "after": "returned ''open case 0''"}, {"id": "''OPEN CASE 1''", "pinned": false, "question": "shout(''OPEN CASE 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''OPEN CASE 1''", "after": "returned ''open case 1''"}, {"id": "''open case 1''", "pinned": false, "question": "shout(''open case 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''OPEN CASE 1''", "after": "returned ''open case 1''"}, {"id": "''OPEN CASE 2''", "pinned": false, "question": "shout(''OPEN CASE 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''OPEN CASE 2''", "after": "returned ''open case 2''"}, {"id": "''open case 2''", "pinned": false, "question": "shout(''open case 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''OPEN CASE 2''", "after": "returned ''open case 2''"}, {"id": "''OPEN CASE 3''", "pinned": false, "question": "shout(''OPEN CASE 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''OPEN CASE 3''", "after": "returned ''open case 3''"}, {"id": "''open case 3''", "pinned": false, "question": "shout(''open case 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''OPEN CASE 3''", "after": "returned ''open case 3''"}]}]}',1.79820934722898268702e+09);
INSERT INTO "scoring" VALUES(4,'de4b3e7008','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:46ac571320807ae4b73e5e3fdc2887c20e95e33f72e8a8956041672aab8fd4f9',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "improved", "reasons": ["4 fixed, 0 broken on 12 unseen cases.", "4 fixed, 0 broken on 12 visible cases."], "base": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "score": {"visible": {"passed": 12, "total": 12}, "hidden": {"passed": 12, "total": 12}}, "snapshot": "66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87", "interval": [0.010759744016935302, 0.560668827411636], "guard": null, "guard_failure": null, "changed": [{"kind": "fixed", "split": "hidden", "count": 4, "cases": [{"id": "'' zq7 case 0 ''", "pinned": false, "question": "shout('' zq7 case 0 '')", "answer": "return ''ZQ7 CASE 0''", "before": "returned '' ZQ7 CASE 0 ''", "after": "returned ''ZQ7 CASE 0''"}, {"id": "'' zq7 case 1 ''", "pinned": false, "question": "shout('' zq7 case 1 '')", "answer": "return ''ZQ7 CASE 1''", "before": "returned '' ZQ7 CASE 1 ''", "after": "returned ''ZQ7 CASE 1''"}, {"id": "'' zq7 case 2 ''", "pinned": false, "question": "shout('' zq7 case 2 '')", "answer": "return ''ZQ7 CASE 2''", "before": "returned '' ZQ7 CASE 2 ''", "after": "returned ''ZQ7 CASE 2''"}, {"id": "'' zq7 case 3 ''", "pinned": false, "question": "shout('' zq7 case 3 '')", "answer": "return ''ZQ7 CASE 3''", "before": "returned '' ZQ7 CASE 3 ''", "after": "returned ''ZQ7 CASE 3''"}]}, {"kind": "fixed", "split": "visible", "count": 4, "cases": [{"id": "'' open case 0 ''", "pinned": false, "question": "shout('' open case 0 '')", "answer": "return ''OPEN CASE 0''", "before": "returned '' OPEN CASE 0 ''", "after": "returned ''OPEN CASE 0''"}, {"id": "'' open case 1 ''", "pinned": false, "question": "shout('' open case 1 '')", "answer": "return ''OPEN CASE 1''", "before": "returned '' OPEN CASE 1 ''", "after": "returned ''OPEN CASE 1''"}, {"id": "'' open case 2 ''", "pinned": false, "question": "shout('' open case 2 '')", "answer": "return ''OPEN CASE 2''", "before": "returned '' OPEN CASE 2 ''", "after": "returned ''OPEN CASE 2''"}, {"id": "'' open case 3 ''", "pinned": false, "question": "shout('' open case 3 '')", "answer": "return ''OPEN CASE 3''", "before": "returned '' OPEN CASE 3 ''", "after": "returned ''OPEN CASE 3''"}]}]}',1.79820935915378928189e+09);
CREATE INDEX ix_run_status ON run (status);
CREATE INDEX ix_run_target ON run (target);
CREATE INDEX ix_candidate_state ON candidate (state);
CREATE INDEX ix_candidate_target ON candidate (target);
CREATE INDEX ix_event_run ON event (run);
CREATE INDEX ix_scoring_candidate ON scoring (candidate);
CREATE INDEX ix_scoring_hidden_set ON scoring (hidden_set);
CREATE INDEX ix_decision_candidate ON decision (candidate);
COMMIT;
