BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0003');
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
INSERT INTO "attempt" VALUES('a46282d382',1,'0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87','tools',12,NULL,861,1.48452314700000442826e+00,0,NULL);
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
INSERT INTO "candidate" VALUES('a3e186e845','shout','aa06f9f7c585dfd4496c2326223d0396372105523f6787c85483bf857f999324',NULL,NULL,'Submitted from /gone/tmpx7t3q3y9',0,'regressed','It passes 4 unseen cases fewer than before.','undone',1.79820945376036143295e+09);
INSERT INTO "candidate" VALUES('b641c77806','shout','cb3d9bf6172d97f3523ab83e975ae954f715a2dc2727f0ccdf8342ec55bdb4ea',NULL,NULL,'Submitted from /gone/tmpf57bwy2h',0,'improved','4 fixed, 0 broken on 12 unseen cases.','applied',1.79820947977023363117e+09);
INSERT INTO "candidate" VALUES('2fdd474e67','shout','d8d545284d65ca9842f6685a491de5fb632539408ec57f9a3ccf23aad1ea4cff',NULL,NULL,'Submitted from /gone/tmphthyqelt',0,'regressed','It passes 8 unseen cases fewer than before.','rejected',1.79820949212253713609e+09);
INSERT INTO "candidate" VALUES('8d2a646922','shout','3eb6b4680e6b44139954f6658a851510f476b8c306f213254ae0992ff9041940','a46282d382',1,'ZenCode with the model scripted',0,'improved','4 fixed, 0 broken on 12 unseen cases.','waiting',1.79820950881105399129e+09);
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
INSERT INTO "decision" VALUES(1,'a3e186e845',1,'apply','To see what happens.','583a9511f9',1.79820947308802628512e+09);
INSERT INTO "decision" VALUES(2,'a3e186e845',1,'undo','','19cd897368',1.79820947324923157686e+09);
INSERT INTO "decision" VALUES(3,'b641c77806',2,'apply','','b55b8de985',1.79820948985654926292e+09);
INSERT INTO "decision" VALUES(4,'2fdd474e67',3,'reject','It whispers.',NULL,1.79820949847690153122e+09);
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
INSERT INTO "event" VALUES(1,'a46282d382',NULL,'progress','Sandbox: Podman 4.3.1, no network, limits checked from inside','{}',1.79820950633248162267e+09);
INSERT INTO "event" VALUES(2,'a46282d382',NULL,'progress','Today''s source passes 8 of 12 visible cases.','{}',1.79820950707808184616e+09);
INSERT INTO "event" VALUES(3,'a46282d382',NULL,'progress','Model: scripted, on the configured server at http://127.0.0.1:36127/v1','{}',1.7982095070922446251e+09);
INSERT INTO "event" VALUES(4,'a46282d382',1,'message','Trim the text and put it in capitals.

Failing cases:
- shout('' open case 1 '') should return ''OPEN CASE 1'', but returned '' OPEN CASE 1 ''
- shout('' open case 2 '') should return ''OPEN CASE 2'', but returned '' OPEN CASE 2 ''
- shout('' open case 0 '') should return ''OPEN CASE 0'', but returned '' OPEN CASE 0 ''
- shout('' open case 3 '') should return ''OPEN CASE 3'', but returned '' OPEN CASE 3 ''','{}',1.79820950775014328955e+09);
INSERT INTO "event" VALUES(5,'a46282d382',1,'reply','','{"seed": 256001000, "reply": {"text": "", "calls": [{"id": "c1", "name": "write_file", "arguments": "{\"path\": \"shout.py\", \"content\": \"def shout(text):\\n    return text.strip().upper()\\n\"}"}], "thinking": "", "cut_off": false, "prompt_tokens": 344, "completion_tokens": 65}}',1.79820950781532239918e+09);
INSERT INTO "event" VALUES(6,'a46282d382',1,'write','shout.py','{}',1.79820950782640385625e+09);
INSERT INTO "event" VALUES(7,'a46282d382',1,'reply','Done.','{"seed": 256001001, "reply": {"text": "Done.", "calls": [], "thinking": "", "cut_off": false, "prompt_tokens": 446, "completion_tokens": 6}}',1.79820950783906888964e+09);
INSERT INTO "event" VALUES(8,'a46282d382',NULL,'progress','Attempt 1: passes 12 of 12, the best so far','{}',1.79820950871140718455e+09);
CREATE TABLE registration (
	name VARCHAR NOT NULL, 
	folder VARCHAR NOT NULL, 
	example BOOLEAN NOT NULL, shipped VARCHAR, packages JSON, survey VARCHAR, 
	PRIMARY KEY (name)
);
INSERT INTO "registration" VALUES('shout','/gone/kept/project',0,NULL,'{"requirements": [], "constraints": [], "project": null, "edition": 0}',NULL);
INSERT INTO "registration" VALUES('zencode','/gone/kept/home/examples/zencode',1,'16ae7e1a27818e7567b9918002ec963f134b60960e805c25f4e78173d79283e3','null',NULL);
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
	created DOUBLE NOT NULL, agent VARCHAR, via VARCHAR DEFAULT 'direct' NOT NULL, operating JSON, held BOOLEAN DEFAULT 0 NOT NULL, operator VARCHAR, page VARCHAR, revealed VARCHAR, gauge JSON, base_value DOUBLE, 
	PRIMARY KEY (id)
);
INSERT INTO "run" VALUES('a46282d382','shout','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','{"origin": "configured", "name": "scripted", "address": "http://127.0.0.1:36127/v1", "offer_gb": 0}',256,1,NULL,'finished','a46282d382-3fabbdb763',0,'',0,0,8,12,'','',1.79820950182976150516e+09,'b055b7b718f17fdda3a65dd4fe829925409a67e6927dbeca11895b6182a6cd47','direct','null',0,NULL,NULL,NULL,'null',NULL);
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
INSERT INTO "scoring" VALUES(1,'a3e186e845','e1c634ef14eb4c246ffb7c5261c9bdff9f2136410b1b08ac25d719fa26299ddc','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:46ac571320807ae4b73e5e3fdc2887c20e95e33f72e8a8956041672aab8fd4f9',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "regressed", "reasons": ["It passes 4 unseen cases fewer than before.", "It passes 4 visible cases fewer than before.", "0 fixed, 4 broken on 12 unseen cases.", "0 fixed, 4 broken on 12 visible cases."], "base": {"visible": {"passed": 4, "total": 12}, "hidden": {"passed": 4, "total": 12}}, "score": {"visible": {"passed": 0, "total": 12}, "hidden": {"passed": 0, "total": 12}}, "snapshot": "0d15fa30957824eba4e7d0ad398f01d1d7bae94baf98e67d2ba91726c4356cc9", "interval": [-0.560668827411636, -0.010759744016935302], "guard": null, "guard_failure": null, "changed": [{"kind": "broken", "split": "hidden", "count": 4, "cases": [{"id": "''ZQ7 CASE 0''", "pinned": false, "question": "shout(''ZQ7 CASE 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''ZQ7 CASE 0''", "after": "returned ''zq7 case 0''"}, {"id": "''ZQ7 CASE 1''", "pinned": false, "question": "shout(''ZQ7 CASE 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''ZQ7 CASE 1''", "after": "returned ''zq7 case 1''"}, {"id": "''ZQ7 CASE 2''", "pinned": false, "question": "shout(''ZQ7 CASE 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''ZQ7 CASE 2''", "after": "returned ''zq7 case 2''"}, {"id": "''ZQ7 CASE 3''", "pinned": false, "question": "shout(''ZQ7 CASE 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''ZQ7 CASE 3''", "after": "returned ''zq7 case 3''"}]}, {"kind": "broken", "split": "visible", "count": 4, "cases": [{"id": "''OPEN CASE 0''", "pinned": false, "question": "shout(''OPEN CASE 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''OPEN CASE 0''", "after": "returned ''open case 0''"}, {"id": "''OPEN CASE 1''", "pinned": false, "question": "shout(''OPEN CASE 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''OPEN CASE 1''", "after": "returned ''open case 1''"}, {"id": "''OPEN CASE 2''", "pinned": false, "question": "shout(''OPEN CASE 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''OPEN CASE 2''", "after": "returned ''open case 2''"}, {"id": "''OPEN CASE 3''", "pinned": false, "question": "shout(''OPEN CASE 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''OPEN CASE 3''", "after": "returned ''open case 3''"}]}], "measured": null, "caveat": null}',1.79820946537459754946e+09,NULL);
INSERT INTO "scoring" VALUES(2,'b641c77806','e1c634ef14eb4c246ffb7c5261c9bdff9f2136410b1b08ac25d719fa26299ddc','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:46ac571320807ae4b73e5e3fdc2887c20e95e33f72e8a8956041672aab8fd4f9',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "improved", "reasons": ["4 fixed, 0 broken on 12 unseen cases.", "4 fixed, 0 broken on 12 visible cases."], "base": {"visible": {"passed": 4, "total": 12}, "hidden": {"passed": 4, "total": 12}}, "score": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "snapshot": "0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b", "interval": [0.010759744016935302, 0.560668827411636], "guard": null, "guard_failure": null, "changed": [{"kind": "fixed", "split": "hidden", "count": 4, "cases": [{"id": "''zq7 case 0''", "pinned": false, "question": "shout(''zq7 case 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''zq7 case 0''", "after": "returned ''ZQ7 CASE 0''"}, {"id": "''zq7 case 1''", "pinned": false, "question": "shout(''zq7 case 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''zq7 case 1''", "after": "returned ''ZQ7 CASE 1''"}, {"id": "''zq7 case 2''", "pinned": false, "question": "shout(''zq7 case 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''zq7 case 2''", "after": "returned ''ZQ7 CASE 2''"}, {"id": "''zq7 case 3''", "pinned": false, "question": "shout(''zq7 case 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''zq7 case 3''", "after": "returned ''ZQ7 CASE 3''"}]}, {"kind": "fixed", "split": "visible", "count": 4, "cases": [{"id": "''open case 0''", "pinned": false, "question": "shout(''open case 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''open case 0''", "after": "returned ''OPEN CASE 0''"}, {"id": "''open case 1''", "pinned": false, "question": "shout(''open case 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''open case 1''", "after": "returned ''OPEN CASE 1''"}, {"id": "''open case 2''", "pinned": false, "question": "shout(''open case 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''open case 2''", "after": "returned ''OPEN CASE 2''"}, {"id": "''open case 3''", "pinned": false, "question": "shout(''open case 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''open case 3''", "after": "returned ''OPEN CASE 3''"}]}], "measured": null, "caveat": null}',1.79820948721997952461e+09,NULL);
INSERT INTO "scoring" VALUES(3,'2fdd474e67','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:46ac571320807ae4b73e5e3fdc2887c20e95e33f72e8a8956041672aab8fd4f9',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "regressed", "reasons": ["It passes 8 unseen cases fewer than before.", "It passes 8 visible cases fewer than before.", "0 fixed, 8 broken on 12 unseen cases.", "0 fixed, 8 broken on 12 visible cases."], "base": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "score": {"visible": {"passed": 0, "total": 12}, "hidden": {"passed": 0, "total": 12}}, "snapshot": "7a5102b519cbac583c6691388f2815dcaddc1d4bac2fe7ec650b4be579c9dc33", "interval": [-0.8660469686816961, -0.2768101741754467], "guard": null, "guard_failure": null, "changed": [{"kind": "broken", "split": "hidden", "count": 8, "cases": [{"id": "''ZQ7 CASE 0''", "pinned": false, "question": "shout(''ZQ7 CASE 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''ZQ7 CASE 0''", "after": "returned ''zq7 case 0''"}, {"id": "''zq7 case 0''", "pinned": false, "question": "shout(''zq7 case 0'')", "answer": "return ''ZQ7 CASE 0''", "before": "returned ''ZQ7 CASE 0''", "after": "returned ''zq7 case 0''"}, {"id": "''ZQ7 CASE 1''", "pinned": false, "question": "shout(''ZQ7 CASE 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''ZQ7 CASE 1''", "after": "returned ''zq7 case 1''"}, {"id": "''zq7 case 1''", "pinned": false, "question": "shout(''zq7 case 1'')", "answer": "return ''ZQ7 CASE 1''", "before": "returned ''ZQ7 CASE 1''", "after": "returned ''zq7 case 1''"}, {"id": "''ZQ7 CASE 2''", "pinned": false, "question": "shout(''ZQ7 CASE 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''ZQ7 CASE 2''", "after": "returned ''zq7 case 2''"}, {"id": "''zq7 case 2''", "pinned": false, "question": "shout(''zq7 case 2'')", "answer": "return ''ZQ7 CASE 2''", "before": "returned ''ZQ7 CASE 2''", "after": "returned ''zq7 case 2''"}, {"id": "''ZQ7 CASE 3''", "pinned": false, "question": "shout(''ZQ7 CASE 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''ZQ7 CASE 3''", "after": "returned ''zq7 case 3''"}, {"id": "''zq7 case 3''", "pinned": false, "question": "shout(''zq7 case 3'')", "answer": "return ''ZQ7 CASE 3''", "before": "returned ''ZQ7 CASE 3''", "after": "returned ''zq7 case 3''"}]}, {"kind": "broken", "split": "visible", "count": 8, "cases": [{"id": "''OPEN CASE 0''", "pinned": false, "question": "shout(''OPEN CASE 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''OPEN CASE 0''", "after": "returned ''open case 0''"}, {"id": "''open case 0''", "pinned": false, "question": "shout(''open case 0'')", "answer": "return ''OPEN CASE 0''", "before": "returned ''OPEN CASE 0''", "after": "returned ''open case 0''"}, {"id": "''OPEN CASE 1''", "pinned": false, "question": "shout(''OPEN CASE 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''OPEN CASE 1''", "after": "returned ''open case 1''"}, {"id": "''open case 1''", "pinned": false, "question": "shout(''open case 1'')", "answer": "return ''OPEN CASE 1''", "before": "returned ''OPEN CASE 1''", "after": "returned ''open case 1''"}, {"id": "''OPEN CASE 2''", "pinned": false, "question": "shout(''OPEN CASE 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''OPEN CASE 2''", "after": "returned ''open case 2''"}, {"id": "''open case 2''", "pinned": false, "question": "shout(''open case 2'')", "answer": "return ''OPEN CASE 2''", "before": "returned ''OPEN CASE 2''", "after": "returned ''open case 2''"}, {"id": "''OPEN CASE 3''", "pinned": false, "question": "shout(''OPEN CASE 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''OPEN CASE 3''", "after": "returned ''open case 3''"}, {"id": "''open case 3''", "pinned": false, "question": "shout(''open case 3'')", "answer": "return ''OPEN CASE 3''", "before": "returned ''OPEN CASE 3''", "after": "returned ''open case 3''"}]}], "measured": null, "caveat": null}',1.79820949790577816959e+09,NULL);
INSERT INTO "scoring" VALUES(4,'8d2a646922','0c784785acd28289d9a239f2bdbb8295ac9fd4bf4518f7a071f00f2ee9b8ae3b','94c1e84749e12715d6555346ed337b95d4bdc5daaa9d21127a5042f7a6e31983','f70e927963f494a2f8a4744c49e3166874f0fbdf0d03fc800d20936529d229aa','sha256:46ac571320807ae4b73e5e3fdc2887c20e95e33f72e8a8956041672aab8fd4f9',NULL,'3154c792fd60ba2402ae2072c386df50311cb9c7669adca2e413d141a40221ba','{"verdict": "improved", "reasons": ["4 fixed, 0 broken on 12 unseen cases.", "4 fixed, 0 broken on 12 visible cases."], "base": {"visible": {"passed": 8, "total": 12}, "hidden": {"passed": 8, "total": 12}}, "score": {"visible": {"passed": 12, "total": 12}, "hidden": {"passed": 12, "total": 12}}, "snapshot": "66f91211e9c9bc5a844339580e04b712d4aa19480356db32140a0cab0a634a87", "interval": [0.010759744016935302, 0.560668827411636], "guard": null, "guard_failure": null, "changed": [{"kind": "fixed", "split": "hidden", "count": 4, "cases": [{"id": "'' zq7 case 0 ''", "pinned": false, "question": "shout('' zq7 case 0 '')", "answer": "return ''ZQ7 CASE 0''", "before": "returned '' ZQ7 CASE 0 ''", "after": "returned ''ZQ7 CASE 0''"}, {"id": "'' zq7 case 1 ''", "pinned": false, "question": "shout('' zq7 case 1 '')", "answer": "return ''ZQ7 CASE 1''", "before": "returned '' ZQ7 CASE 1 ''", "after": "returned ''ZQ7 CASE 1''"}, {"id": "'' zq7 case 2 ''", "pinned": false, "question": "shout('' zq7 case 2 '')", "answer": "return ''ZQ7 CASE 2''", "before": "returned '' ZQ7 CASE 2 ''", "after": "returned ''ZQ7 CASE 2''"}, {"id": "'' zq7 case 3 ''", "pinned": false, "question": "shout('' zq7 case 3 '')", "answer": "return ''ZQ7 CASE 3''", "before": "returned '' ZQ7 CASE 3 ''", "after": "returned ''ZQ7 CASE 3''"}]}, {"kind": "fixed", "split": "visible", "count": 4, "cases": [{"id": "'' open case 0 ''", "pinned": false, "question": "shout('' open case 0 '')", "answer": "return ''OPEN CASE 0''", "before": "returned '' OPEN CASE 0 ''", "after": "returned ''OPEN CASE 0''"}, {"id": "'' open case 1 ''", "pinned": false, "question": "shout('' open case 1 '')", "answer": "return ''OPEN CASE 1''", "before": "returned '' OPEN CASE 1 ''", "after": "returned ''OPEN CASE 1''"}, {"id": "'' open case 2 ''", "pinned": false, "question": "shout('' open case 2 '')", "answer": "return ''OPEN CASE 2''", "before": "returned '' OPEN CASE 2 ''", "after": "returned ''OPEN CASE 2''"}, {"id": "'' open case 3 ''", "pinned": false, "question": "shout('' open case 3 '')", "answer": "return ''OPEN CASE 3''", "before": "returned '' OPEN CASE 3 ''", "after": "returned ''OPEN CASE 3''"}]}], "measured": null, "caveat": null}',1.79820950945687174802e+09,NULL);
CREATE INDEX ix_run_status ON run (status);
CREATE INDEX ix_run_target ON run (target);
CREATE INDEX ix_candidate_state ON candidate (state);
CREATE INDEX ix_candidate_target ON candidate (target);
CREATE INDEX ix_event_run ON event (run);
CREATE INDEX ix_scoring_candidate ON scoring (candidate);
CREATE INDEX ix_scoring_hidden_set ON scoring (hidden_set);
CREATE INDEX ix_decision_candidate ON decision (candidate);
CREATE INDEX ix_reveal_target ON reveal (target);
COMMIT;
