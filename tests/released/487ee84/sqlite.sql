BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE answers (
	repository BIGINT NOT NULL, 
	comment BIGINT NOT NULL, 
	answered_at DOUBLE NOT NULL, 
	PRIMARY KEY (repository, comment)
);
INSERT INTO "answers" VALUES(1001,1008,1.7982700535438592434e+09);
INSERT INTO "answers" VALUES(1001,1019,1.79827005623781514169e+09);
INSERT INTO "answers" VALUES(1001,1023,1.79827005642970395088e+09);
INSERT INTO "answers" VALUES(1001,1031,1.7982700596784219742e+09);
CREATE TABLE application_versions (
    version_id TEXT NOT NULL PRIMARY KEY,
    version_name TEXT NOT NULL UNIQUE,
    version_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL);
INSERT INTO "application_versions" VALUES('ebae4f13-cc23-4387-9509-6ea1267a1fbe','1',1798270051000,1798270051000,'handoff');
CREATE TABLE audit (
	seq INTEGER NOT NULL, 
	repository BIGINT NOT NULL, 
	number INTEGER NOT NULL, 
	at DOUBLE NOT NULL, 
	kind TEXT NOT NULL, 
	subject TEXT, 
	verdict TEXT NOT NULL, 
	causes TEXT NOT NULL, 
	PRIMARY KEY (seq)
);
INSERT INTO "audit" VALUES(1,1001,1,1.79827005318722033498e+09,'verdict',NULL,'OK','');
INSERT INTO "audit" VALUES(2,1001,2,1.79827005584537553788e+09,'verdict',NULL,'OK','');
INSERT INTO "audit" VALUES(3,1001,2,1.79827005621748209004e+09,'check','1019 push','OK','');
INSERT INTO "audit" VALUES(4,1001,2,1.79827005640384888652e+09,'check','1023 deploy','BLOCKED_AUTHORITY','not_granted');
INSERT INTO "audit" VALUES(5,1001,2,1.79827005842970299716e+09,'verdict',NULL,'BLOCKED_STALE_STATE','stale');
INSERT INTO "audit" VALUES(6,1001,2,1.79827005958986020084e+09,'verdict',NULL,'OK','');
INSERT INTO "audit" VALUES(7,1001,3,1.79827005984934520724e+09,'verdict',NULL,'OK','');
INSERT INTO "audit" VALUES(8,1001,4,1.79827006004090762143e+09,'verdict',NULL,'OK','');
CREATE TABLE dbos_migrations (version INTEGER NOT NULL PRIMARY KEY);
INSERT INTO "dbos_migrations" VALUES(142);
CREATE TABLE "durable_object_state" (
    "application_name" TEXT NOT NULL,
    "object_name" TEXT NOT NULL,
    "object_id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "serialization" TEXT,
    "updated_at" INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY ("application_name", "object_name", "object_id", "key")
);
CREATE TABLE "external_objects" (
    "object_key" TEXT NOT NULL,
    "store_id" TEXT NOT NULL,
    "workflow_uuid" TEXT NOT NULL,
    "created_at" INTEGER NOT NULL,
    PRIMARY KEY ("store_id", "object_key")
);
CREATE TABLE inbox (
	seq INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	delivery TEXT, 
	"key" TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	priority INTEGER NOT NULL, 
	installation BIGINT NOT NULL, 
	repository BIGINT NOT NULL, 
	number INTEGER NOT NULL, 
	sha TEXT, 
	attempts INTEGER NOT NULL, 
	stored_at DOUBLE NOT NULL, 
	due_at DOUBLE NOT NULL, 
	queued BOOLEAN NOT NULL, 
	done_at DOUBLE, 
	UNIQUE (delivery)
);
INSERT INTO "inbox" VALUES(1,'83096061-bf0d-489c-b609-8e3cdc3af8af','installation 1','installed',4,1,0,0,NULL,0,1.79827005173986840245e+09,1.79827005174149775505e+09,1,1.79827005285154867169e+09);
INSERT INTO "inbox" VALUES(2,NULL,'1001#0','sweep',8,1,1001,0,NULL,0,1.79827005284703755373e+09,1.79827005285222983358e+09,1,1.7982700529640963077e+09);
INSERT INTO "inbox" VALUES(3,'97f08a24-9d03-44d9-9888-cd4cd2d9c15a','1001#1','changed',1,1,1001,1,'5079c97c67e18d9865e1f11251077dd241e30116',0,1.79827005301241636282e+09,1.79827005301562237735e+09,1,1.79827005330874419215e+09);
INSERT INTO "inbox" VALUES(4,'5079233a-f1c2-40a7-9938-2cd882c5dc22','1001#1','changed',1,1,1001,1,NULL,0,1.79827005332769894602e+09,1.79827005332859063153e+09,1,1.79827005356654238705e+09);
INSERT INTO "inbox" VALUES(5,'f26db2fb-f35a-483d-9060-2c96f034716e','1001#1','changed',1,1,1001,1,'5079c97c67e18d9865e1f11251077dd241e30116',0,1.79827005358991622919e+09,1798270053.5902,1,1.7982700537136101723e+09);
INSERT INTO "inbox" VALUES(6,'9269c15e-0116-4ef8-8cca-e7c8cedcaff1','1001#2','changed',1,1,1001,2,'43ae8ecaa561d9f2c894e9d439f5def3bf76ec07',0,1.79827005574942469599e+09,1.7982700557497580051e+09,1,1.79827005594049119953e+09);
INSERT INTO "inbox" VALUES(7,NULL,'1001#1','neighbour',11,1,1001,1,NULL,0,1.79827005585101771349e+09,1.79827005594106197356e+09,1,1.79827005608914804461e+09);
INSERT INTO "inbox" VALUES(8,'e0f221eb-c9a5-4394-adfd-9d9009f85ca5','1001#2','changed',1,1,1001,2,NULL,0,1.7982700561022045612e+09,1.79827005610590362548e+09,1,1.79827005624553489687e+09);
INSERT INTO "inbox" VALUES(9,'7668694c-91ec-4110-a6d5-87717887121d','1001#2','changed',1,1,1001,2,NULL,0,1.79827005625619745256e+09,1.79827005625654363636e+09,1,1.79827005644314622881e+09);
INSERT INTO "inbox" VALUES(10,'39dc6067-b925-4e98-b51f-9226975ad486','1001#2','pushed',0,1,1001,2,'dda61168d96cd1555e890f0398443d2ca8c60e94',0,1.79827005831181311601e+09,1.79827005831226015091e+09,1,1.7982700584836611748e+09);
INSERT INTO "inbox" VALUES(11,'42367c7c-09bf-42df-8e40-4e26d4d216d0','1001#2','changed',1,1,1001,2,NULL,0,1.79827005946037101749e+09,1.7982700594607684612e+09,1,1.7982700597118339539e+09);
INSERT INTO "inbox" VALUES(12,'58395e20-3b1a-4fb3-b5d4-e95b9f1b8fee','1001#3','changed',1,1,1001,3,'9a411181ba69443cfce2c045fd7eedeac973816d',0,1.79827005974701523778e+09,1.79827005975065445896e+09,1,1.79827005993141579628e+09);
INSERT INTO "inbox" VALUES(13,'535be362-0ee8-431e-8d5d-770888700df1','1001#4','changed',1,1,1001,4,'31570e3c1d135e885954ecfc546a10c70a7f49ec',0,1.79827005995851111415e+09,1.7982700599602324963e+09,1,1.79827006011009144781e+09);
INSERT INTO "inbox" VALUES(14,NULL,'1001#3','neighbour',11,1,1001,3,NULL,0,1.79827006004287886621e+09,1.79827006004287886621e+09,0,NULL);
INSERT INTO "inbox" VALUES(15,'44dcb0f7-5ac0-4e83-81a7-a3c10245a719','1001#5','changed',1,1,1001,5,'5b76eb00b9cb2b57126e6f957767e0fec8550c28',0,1.79827007503424072263e+09,1.79827007504480123516e+09,1,NULL);
INSERT INTO "inbox" VALUES(16,'6140ed8b-26c5-428f-ba74-7fb176854933','1001#5','changed',1,1,1001,5,NULL,0,1.79827007507134675984e+09,1.79827007507134675984e+09,0,NULL);
CREATE TABLE mentions (
	repository BIGINT NOT NULL, 
	digest TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	PRIMARY KEY (repository, digest, number)
);
INSERT INTO "mentions" VALUES(1001,'0da3174c441a36c80c2ecf4b09fc7fa4',1);
INSERT INTO "mentions" VALUES(1001,'e16bf6b6856554d4796487988a10b693',2);
INSERT INTO "mentions" VALUES(1001,'0da3174c441a36c80c2ecf4b09fc7fa4',2);
INSERT INTO "mentions" VALUES(1001,'1e0ec7f2b2652bc44935e0fb1f3c2aa0',3);
INSERT INTO "mentions" VALUES(1001,'2480969a0468e7fdb8db894e1855685a',4);
INSERT INTO "mentions" VALUES(1001,'1e0ec7f2b2652bc44935e0fb1f3c2aa0',4);
CREATE TABLE merge_groups (
	repository BIGINT NOT NULL, 
	number INTEGER NOT NULL, 
	sha TEXT NOT NULL, 
	PRIMARY KEY (repository, number, sha)
);
CREATE TABLE notifications (
    message_uuid TEXT NOT NULL DEFAULT (hex(randomblob(16))) PRIMARY KEY,
    destination_uuid TEXT NOT NULL,
    topic TEXT,
    message TEXT NOT NULL,
    created_at_epoch_ms INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000), "serialization" TEXT DEFAULT NULL, "consumed" BOOLEAN NOT NULL DEFAULT FALSE, consumed_by_function_id INTEGER,
    FOREIGN KEY (destination_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE "operation_outputs" (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    function_name TEXT NOT NULL DEFAULT '',
    output TEXT,
    error TEXT,
    child_workflow_id TEXT,
    started_at_epoch_ms INTEGER,
    completed_at_epoch_ms INTEGER,
    serialization TEXT,
    application_name TEXT DEFAULT NULL,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY (workflow_uuid, function_id)
);
INSERT INTO "operation_outputs" VALUES('a2c72565-7cc9-4c70-bcf9-359c9e9de469',1,'run','gAROLg==',NULL,NULL,1798270052711,1798270052867,'py_pickle','handoff',1798270052000);
INSERT INTO "operation_outputs" VALUES('5075cd6d-8533-40c5-a52d-e8f75d8dd550',1,'run','gAROLg==',NULL,NULL,1798270052919,1798270052969,'py_pickle','handoff',1798270052000);
INSERT INTO "operation_outputs" VALUES('8b72c778-b40d-464e-82b4-c2bfddcb6429',1,'run','gAROLg==',NULL,NULL,1798270053043,1798270053314,'py_pickle','handoff',1798270053000);
INSERT INTO "operation_outputs" VALUES('f50883aa-8837-4029-911f-78c15efacddb',1,'run','gAROLg==',NULL,NULL,1798270053410,1798270053579,'py_pickle','handoff',1798270053000);
INSERT INTO "operation_outputs" VALUES('0b647b35-da7b-41d7-9f65-15f5df45a497',1,'run','gAROLg==',NULL,NULL,1798270053635,1798270053727,'py_pickle','handoff',1798270053000);
INSERT INTO "operation_outputs" VALUES('6c5af5bd-d773-4c52-951a-49bb4e89d469',1,'run','gAROLg==',NULL,NULL,1798270055793,1798270055948,'py_pickle','handoff',1798270055000);
INSERT INTO "operation_outputs" VALUES('277da074-4915-4d75-8886-f54e262da912',1,'run','gAROLg==',NULL,NULL,1798270056018,1798270056092,'py_pickle','handoff',1798270056000);
INSERT INTO "operation_outputs" VALUES('bd7ffbbc-d6b5-461f-a146-9f0eea2b5b74',1,'run','gAROLg==',NULL,NULL,1798270056135,1798270056247,'py_pickle','handoff',1798270056000);
INSERT INTO "operation_outputs" VALUES('65e9686c-0fa4-4ae0-92f2-64ee8e5dfd5e',1,'run','gAROLg==',NULL,NULL,1798270056305,1798270056444,'py_pickle','handoff',1798270056000);
INSERT INTO "operation_outputs" VALUES('89cec157-7373-4f1e-8f23-66cf435f5ec7',1,'run','gAROLg==',NULL,NULL,1798270058377,1798270058488,'py_pickle','handoff',1798270058000);
INSERT INTO "operation_outputs" VALUES('0f58bf50-c9cc-4440-bad3-d87d41986403',1,'run','gAROLg==',NULL,NULL,1798270059518,1798270059717,'py_pickle','handoff',1798270059000);
INSERT INTO "operation_outputs" VALUES('19f703e1-e97c-41f7-b3dc-0ce85dc4681f',1,'run','gAROLg==',NULL,NULL,1798270059790,1798270059940,'py_pickle','handoff',1798270059000);
INSERT INTO "operation_outputs" VALUES('c77e5a1b-01cb-48df-be88-3df631a59ba6',1,'run','gAROLg==',NULL,NULL,1798270060005,1798270060116,'py_pickle','handoff',1798270060000);
CREATE TABLE pauses (
	installation BIGINT NOT NULL, 
	priority INTEGER NOT NULL, 
	until DOUBLE NOT NULL, 
	PRIMARY KEY (installation, priority)
);
INSERT INTO "pauses" VALUES(1,10,1.79827006800002145762e+09);
CREATE TABLE pulls (
	repository BIGINT NOT NULL, 
	number INTEGER NOT NULL, 
	head TEXT NOT NULL, 
	trailing BOOLEAN NOT NULL, 
	open BOOLEAN NOT NULL, 
	merged BOOLEAN NOT NULL, 
	insider BOOLEAN NOT NULL, 
	work_item TEXT, 
	executor TEXT, 
	receipt TEXT, 
	predecessors JSON NOT NULL, 
	successors JSON NOT NULL, 
	verdict TEXT NOT NULL, 
	headline TEXT NOT NULL, 
	observe BOOLEAN NOT NULL, 
	created_at DOUBLE NOT NULL, 
	closed_at DOUBLE, 
	updated_at DOUBLE NOT NULL, 
	checked_at DOUBLE NOT NULL, 
	PRIMARY KEY (repository, number)
);
INSERT INTO "pulls" VALUES(1001,1,'5079c97c67e18d9865e1f11251077dd241e30116',0,0,1,1,'pay-1','Claude Code','The design is agreed.','[]','[]','OK','the header matches 5079c97 (pay-1)',0,1798270053.0,1798270053.0,1798270053.0,1.79827005602092742913e+09);
INSERT INTO "pulls" VALUES(1001,2,'dda61168d96cd1555e890f0398443d2ca8c60e94',0,1,0,1,'pay-2','Codex',NULL,'["pay-1"]','[]','OK','the header matches dda6116 (pay-2)',0,1798270055.0,NULL,1798270059.0,1.79827005952756810184e+09);
INSERT INTO "pulls" VALUES(1001,3,'9a411181ba69443cfce2c045fd7eedeac973816d',0,1,0,1,'tax-1',NULL,NULL,'[]','[]','OK','the header matches 9a41118 (tax-1)',0,1798270059.0,NULL,1798270059.0,1.79827005979268074028e+09);
INSERT INTO "pulls" VALUES(1001,4,'31570e3c1d135e885954ecfc546a10c70a7f49ec',0,1,0,1,'tax-2',NULL,NULL,'["tax-1"]','[]','OK','the header matches 31570e3 (tax-2)',0,1798270059.0,NULL,1798270059.0,1.79827006000995492937e+09);
CREATE TABLE queues (
    queue_id TEXT PRIMARY KEY DEFAULT (hex(randomblob(16))),
    name TEXT NOT NULL UNIQUE,
    concurrency INTEGER,
    worker_concurrency INTEGER,
    rate_limit_max INTEGER,
    rate_limit_period_sec REAL,
    priority_enabled BOOLEAN NOT NULL DEFAULT FALSE,
    partition_queue BOOLEAN NOT NULL DEFAULT FALSE,
    polling_interval_sec REAL NOT NULL DEFAULT 1.0,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL, "partition_concurrency" INTEGER DEFAULT NULL, "partition_worker_concurrency" INTEGER DEFAULT NULL, "partition_rate_limit_max" INTEGER DEFAULT NULL, "partition_rate_limit_period_sec" REAL DEFAULT NULL);
INSERT INTO "queues" VALUES('1E326DF445013E2FED6A34D0AAEF1D08','handoff',NULL,8,NULL,NULL,1,1,0.25,1798270051000,1798270051691,'handoff',1,NULL,NULL,NULL);
CREATE TABLE repositories (
	id BIGINT NOT NULL, 
	installation BIGINT NOT NULL, 
	name TEXT DEFAULT '' NOT NULL, 
	policy_edition DOUBLE, 
	policy_digest TEXT, 
	swept_through DOUBLE, 
	swept_tip TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "repositories" VALUES(1001,1,'acme/shop',NULL,NULL,0.0,NULL);
CREATE TABLE statuses (
	repository BIGINT NOT NULL, 
	sha TEXT NOT NULL, 
	state TEXT NOT NULL, 
	description TEXT NOT NULL, 
	written_at DOUBLE NOT NULL, 
	PRIMARY KEY (repository, sha)
);
INSERT INTO "statuses" VALUES(1001,'5079c97c67e18d9865e1f11251077dd241e30116','success','OK: the header matches 5079c97 (pay-1)',1798270053.24509);
INSERT INTO "statuses" VALUES(1001,'43ae8ecaa561d9f2c894e9d439f5def3bf76ec07','success','OK: the header matches 43ae8ec (pay-2)',1.79827005590540122985e+09);
INSERT INTO "statuses" VALUES(1001,'dda61168d96cd1555e890f0398443d2ca8c60e94','success','OK: the header matches dda6116 (pay-2)',1.79827005963591814042e+09);
INSERT INTO "statuses" VALUES(1001,'9a411181ba69443cfce2c045fd7eedeac973816d','success','OK: the header matches 9a41118 (tax-1)',1.7982700599048316479e+09);
INSERT INTO "statuses" VALUES(1001,'31570e3c1d135e885954ecfc546a10c70a7f49ec','success','OK: the header matches 31570e3 (tax-2)',1.79827006007900667191e+09);
CREATE TABLE streams (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    "offset" INTEGER NOT NULL, function_id INTEGER NOT NULL DEFAULT 0, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key, "offset"),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workers (
	id TEXT NOT NULL, 
	seen_at DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "workers" VALUES('46cdd11db4d74c7f8ec1cdeaad4ccb64',0.0);
CREATE TABLE workflow_events (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_events_history (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, function_id, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid)
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_input (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    inputs TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_input" VALUES('a2c72565-7cc9-4c70-bcf9-359c9e9de469','gASVKgAAAAAAAAB9lCiMBGFyZ3OUjA5pbnN0YWxsYXRpb24gMZSFlIwGa3dhcmdzlH2UdS4=',1798270051000);
INSERT INTO "workflow_input" VALUES('5075cd6d-8533-40c5-a52d-e8f75d8dd550','gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzCUhZSMBmt3YXJnc5R9lHUu',1798270052000);
INSERT INTO "workflow_input" VALUES('8b72c778-b40d-464e-82b4-c2bfddcb6429','gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzGUhZSMBmt3YXJnc5R9lHUu',1798270053000);
INSERT INTO "workflow_input" VALUES('f50883aa-8837-4029-911f-78c15efacddb','gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzGUhZSMBmt3YXJnc5R9lHUu',1798270053000);
INSERT INTO "workflow_input" VALUES('0b647b35-da7b-41d7-9f65-15f5df45a497','gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzGUhZSMBmt3YXJnc5R9lHUu',1798270053000);
INSERT INTO "workflow_input" VALUES('6c5af5bd-d773-4c52-951a-49bb4e89d469','gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzKUhZSMBmt3YXJnc5R9lHUu',1798270055000);
INSERT INTO "workflow_input" VALUES('277da074-4915-4d75-8886-f54e262da912','gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzGUhZSMBmt3YXJnc5R9lHUu',1798270055000);
INSERT INTO "workflow_input" VALUES('bd7ffbbc-d6b5-461f-a146-9f0eea2b5b74','gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzKUhZSMBmt3YXJnc5R9lHUu',1798270056000);
INSERT INTO "workflow_input" VALUES('65e9686c-0fa4-4ae0-92f2-64ee8e5dfd5e','gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzKUhZSMBmt3YXJnc5R9lHUu',1798270056000);
INSERT INTO "workflow_input" VALUES('89cec157-7373-4f1e-8f23-66cf435f5ec7','gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzKUhZSMBmt3YXJnc5R9lHUu',1798270058000);
INSERT INTO "workflow_input" VALUES('0f58bf50-c9cc-4440-bad3-d87d41986403','gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzKUhZSMBmt3YXJnc5R9lHUu',1798270059000);
INSERT INTO "workflow_input" VALUES('19f703e1-e97c-41f7-b3dc-0ce85dc4681f','gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzOUhZSMBmt3YXJnc5R9lHUu',1798270059000);
INSERT INTO "workflow_input" VALUES('c77e5a1b-01cb-48df-be88-3df631a59ba6','gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzSUhZSMBmt3YXJnc5R9lHUu',1798270059000);
INSERT INTO "workflow_input" VALUES('7d03d566-2ba9-4ccc-8e43-7601daa50df3','gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzWUhZSMBmt3YXJnc5R9lHUu',1798270075000);
CREATE TABLE workflow_output (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    output TEXT,
    error TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_output" VALUES('a2c72565-7cc9-4c70-bcf9-359c9e9de469','gAROLg==',NULL,1798270052000);
INSERT INTO "workflow_output" VALUES('5075cd6d-8533-40c5-a52d-e8f75d8dd550','gAROLg==',NULL,1798270053000);
INSERT INTO "workflow_output" VALUES('8b72c778-b40d-464e-82b4-c2bfddcb6429','gAROLg==',NULL,1798270053000);
INSERT INTO "workflow_output" VALUES('f50883aa-8837-4029-911f-78c15efacddb','gAROLg==',NULL,1798270053000);
INSERT INTO "workflow_output" VALUES('0b647b35-da7b-41d7-9f65-15f5df45a497','gAROLg==',NULL,1798270053000);
INSERT INTO "workflow_output" VALUES('6c5af5bd-d773-4c52-951a-49bb4e89d469','gAROLg==',NULL,1798270055000);
INSERT INTO "workflow_output" VALUES('277da074-4915-4d75-8886-f54e262da912','gAROLg==',NULL,1798270056000);
INSERT INTO "workflow_output" VALUES('bd7ffbbc-d6b5-461f-a146-9f0eea2b5b74','gAROLg==',NULL,1798270056000);
INSERT INTO "workflow_output" VALUES('65e9686c-0fa4-4ae0-92f2-64ee8e5dfd5e','gAROLg==',NULL,1798270056000);
INSERT INTO "workflow_output" VALUES('89cec157-7373-4f1e-8f23-66cf435f5ec7','gAROLg==',NULL,1798270058000);
INSERT INTO "workflow_output" VALUES('0f58bf50-c9cc-4440-bad3-d87d41986403','gAROLg==',NULL,1798270059000);
INSERT INTO "workflow_output" VALUES('19f703e1-e97c-41f7-b3dc-0ce85dc4681f','gAROLg==',NULL,1798270059000);
INSERT INTO "workflow_output" VALUES('c77e5a1b-01cb-48df-be88-3df631a59ba6','gAROLg==',NULL,1798270060000);
CREATE TABLE workflow_schedules (
    schedule_id TEXT PRIMARY KEY,
    schedule_name TEXT NOT NULL UNIQUE,
    workflow_name TEXT NOT NULL,
    workflow_class_name TEXT,
    schedule TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'ACTIVE',
    context TEXT NOT NULL
, "last_fired_at" TEXT DEFAULT NULL, "automatic_backfill" BOOLEAN NOT NULL DEFAULT FALSE, "cron_timezone" TEXT DEFAULT NULL, "queue_name" TEXT DEFAULT NULL, "application_name" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL, "queue_partition_key" TEXT DEFAULT NULL);
CREATE TABLE workflow_status (
    workflow_uuid TEXT PRIMARY KEY,
    status TEXT,
    name TEXT,
    authenticated_user TEXT,
    assumed_role TEXT,
    authenticated_roles TEXT,
    request TEXT,
    output TEXT,
    error TEXT,
    executor_id TEXT,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    application_version TEXT,
    application_id TEXT,
    class_name TEXT DEFAULT NULL,
    config_name TEXT DEFAULT NULL,
    recovery_attempts INTEGER DEFAULT 0,
    queue_name TEXT,
    workflow_timeout_ms INTEGER,
    workflow_deadline_epoch_ms INTEGER,
    inputs TEXT,
    started_at_epoch_ms INTEGER,
    deduplication_id TEXT,
    priority INTEGER NOT NULL DEFAULT 0
, queue_partition_key TEXT, forked_from TEXT, "owner_xid" TEXT DEFAULT NULL, "parent_workflow_id" TEXT DEFAULT NULL, "serialization" TEXT DEFAULT NULL, "delay_until_epoch_ms" BIGINT DEFAULT NULL, "was_forked_from" BOOLEAN NOT NULL DEFAULT FALSE, "rate_limited" BOOLEAN NOT NULL DEFAULT FALSE, "completed_at" BIGINT, "attributes" TEXT, "schedule_name" TEXT, "debounce_deadline_epoch_ms" BIGINT DEFAULT NULL, "is_debounced" BOOLEAN NOT NULL DEFAULT FALSE, "application_name" TEXT DEFAULT NULL, "creator_xid" TEXT DEFAULT NULL, "suspend_key" TEXT DEFAULT NULL, "archive_pending" BOOLEAN DEFAULT NULL, "result_waiter_ids" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL);
INSERT INTO "workflow_status" VALUES('a2c72565-7cc9-4c70-bcf9-359c9e9de469','SUCCESS','look',NULL,NULL,NULL,NULL,NULL,NULL,'46cdd11db4d74c7f8ec1cdeaad4ccb64',1798270051000,1798270052000,'1',NULL,NULL,NULL,1,'handoff',NULL,NULL,NULL,1798270052000,NULL,0,'installation 1',NULL,NULL,NULL,'py_pickle',NULL,0,0,1798270052000,'null',NULL,NULL,0,'handoff','357a8d04-ebae-4589-bb4f-13f8c7416581',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('5075cd6d-8533-40c5-a52d-e8f75d8dd550','SUCCESS','look',NULL,NULL,NULL,NULL,NULL,NULL,'46cdd11db4d74c7f8ec1cdeaad4ccb64',1798270052000,1798270053000,'1',NULL,NULL,NULL,1,'handoff',NULL,NULL,NULL,1798270052000,NULL,0,'1001#0',NULL,NULL,NULL,'py_pickle',NULL,0,0,1798270053000,'null',NULL,NULL,0,'handoff','660a0946-0fcd-4fce-a87d-b52afbdccf3a',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('8b72c778-b40d-464e-82b4-c2bfddcb6429','SUCCESS','look',NULL,NULL,NULL,NULL,NULL,NULL,'46cdd11db4d74c7f8ec1cdeaad4ccb64',1798270053000,1798270053000,'1',NULL,NULL,NULL,1,'handoff',NULL,NULL,NULL,1798270053000,NULL,0,'1001#1',NULL,NULL,NULL,'py_pickle',NULL,0,0,1798270053000,'null',NULL,NULL,0,'handoff','53c7ee18-0f1c-4971-80fb-a6de1d579281',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('f50883aa-8837-4029-911f-78c15efacddb','SUCCESS','look',NULL,NULL,NULL,NULL,NULL,NULL,'46cdd11db4d74c7f8ec1cdeaad4ccb64',1798270053000,1798270053000,'1',NULL,NULL,NULL,1,'handoff',NULL,NULL,NULL,1798270053000,NULL,0,'1001#1',NULL,NULL,NULL,'py_pickle',NULL,0,0,1798270053000,'null',NULL,NULL,0,'handoff','abba2764-b740-4ff9-9e28-3be98d67d38f',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('0b647b35-da7b-41d7-9f65-15f5df45a497','SUCCESS','look',NULL,NULL,NULL,NULL,NULL,NULL,'46cdd11db4d74c7f8ec1cdeaad4ccb64',1798270053000,1798270053000,'1',NULL,NULL,NULL,1,'handoff',NULL,NULL,NULL,1798270053000,NULL,0,'1001#1',NULL,NULL,NULL,'py_pickle',NULL,0,0,1798270053000,'null',NULL,NULL,0,'handoff','a7785dcc-4fe4-4f6e-aa45-6ca580794a71',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('6c5af5bd-d773-4c52-951a-49bb4e89d469','SUCCESS','look',NULL,NULL,NULL,NULL,NULL,NULL,'46cdd11db4d74c7f8ec1cdeaad4ccb64',1798270055000,1798270055000,'1',NULL,NULL,NULL,1,'handoff',NULL,NULL,NULL,1798270055000,NULL,0,'1001#2',NULL,NULL,NULL,'py_pickle',NULL,0,0,1798270055000,'null',NULL,NULL,0,'handoff','b16376ca-58e5-4e22-9183-4caa8d94bd2e',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('277da074-4915-4d75-8886-f54e262da912','SUCCESS','look',NULL,NULL,NULL,NULL,NULL,NULL,'46cdd11db4d74c7f8ec1cdeaad4ccb64',1798270055000,1798270056000,'1',NULL,NULL,NULL,1,'handoff',NULL,NULL,NULL,1798270056000,NULL,0,'1001#1',NULL,NULL,NULL,'py_pickle',NULL,0,0,1798270056000,'null',NULL,NULL,0,'handoff','25467791-a1a7-4c72-9fea-52701d060a80',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('bd7ffbbc-d6b5-461f-a146-9f0eea2b5b74','SUCCESS','look',NULL,NULL,NULL,NULL,NULL,NULL,'46cdd11db4d74c7f8ec1cdeaad4ccb64',1798270056000,1798270056000,'1',NULL,NULL,NULL,1,'handoff',NULL,NULL,NULL,1798270056000,NULL,0,'1001#2',NULL,NULL,NULL,'py_pickle',NULL,0,0,1798270056000,'null',NULL,NULL,0,'handoff','d024de01-0ce0-40aa-8f91-43fa6afd8b23',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('65e9686c-0fa4-4ae0-92f2-64ee8e5dfd5e','SUCCESS','look',NULL,NULL,NULL,NULL,NULL,NULL,'46cdd11db4d74c7f8ec1cdeaad4ccb64',1798270056000,1798270056000,'1',NULL,NULL,NULL,1,'handoff',NULL,NULL,NULL,1798270056000,NULL,0,'1001#2',NULL,NULL,NULL,'py_pickle',NULL,0,0,1798270056000,'null',NULL,NULL,0,'handoff','a5081bc1-4fdc-4155-8c76-aefb7b6b67cd',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('89cec157-7373-4f1e-8f23-66cf435f5ec7','SUCCESS','look',NULL,NULL,NULL,NULL,NULL,NULL,'46cdd11db4d74c7f8ec1cdeaad4ccb64',1798270058000,1798270058000,'1',NULL,NULL,NULL,1,'handoff',NULL,NULL,NULL,1798270058000,NULL,0,'1001#2',NULL,NULL,NULL,'py_pickle',NULL,0,0,1798270058000,'null',NULL,NULL,0,'handoff','d23f4b9b-c3c3-441a-b05d-4f54d2c435cb',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('0f58bf50-c9cc-4440-bad3-d87d41986403','SUCCESS','look',NULL,NULL,NULL,NULL,NULL,NULL,'46cdd11db4d74c7f8ec1cdeaad4ccb64',1798270059000,1798270059000,'1',NULL,NULL,NULL,1,'handoff',NULL,NULL,NULL,1798270059000,NULL,0,'1001#2',NULL,NULL,NULL,'py_pickle',NULL,0,0,1798270059000,'null',NULL,NULL,0,'handoff','936a9b76-c53d-4d1d-8301-6b7681636a0e',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('19f703e1-e97c-41f7-b3dc-0ce85dc4681f','SUCCESS','look',NULL,NULL,NULL,NULL,NULL,NULL,'46cdd11db4d74c7f8ec1cdeaad4ccb64',1798270059000,1798270059000,'1',NULL,NULL,NULL,1,'handoff',NULL,NULL,NULL,1798270059000,NULL,0,'1001#3',NULL,NULL,NULL,'py_pickle',NULL,0,0,1798270059000,'null',NULL,NULL,0,'handoff','e7403da6-49d6-4eae-a2ca-48b6b54efa67',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('c77e5a1b-01cb-48df-be88-3df631a59ba6','SUCCESS','look',NULL,NULL,NULL,NULL,NULL,NULL,'46cdd11db4d74c7f8ec1cdeaad4ccb64',1798270059000,1798270060000,'1',NULL,NULL,NULL,1,'handoff',NULL,NULL,NULL,1798270059000,NULL,0,'1001#4',NULL,NULL,NULL,'py_pickle',NULL,0,0,1798270060000,'null',NULL,NULL,0,'handoff','015bc4b3-d087-49f3-832b-a7df502a13dc',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('7d03d566-2ba9-4ccc-8e43-7601daa50df3','ENQUEUED','look',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798270075000,1798270075000,'1',NULL,NULL,NULL,0,'handoff',NULL,NULL,NULL,NULL,NULL,0,'1001#5',NULL,NULL,NULL,'py_pickle',NULL,0,0,NULL,'null',NULL,NULL,0,'handoff','d73546bc-0835-457e-bcba-058014456db8',NULL,NULL,NULL,NULL,NULL);
CREATE UNIQUE INDEX audit_by_subject ON audit (repository, number, kind, subject);
CREATE INDEX inbox_by_key ON inbox ("key") WHERE done_at IS NULL;
CREATE INDEX inbox_by_turn ON inbox (installation, queued, priority, seq) WHERE done_at IS NULL;
CREATE INDEX pulls_by_head ON pulls (repository, head);
CREATE INDEX pulls_by_state ON pulls (repository, open);
CREATE INDEX workflow_status_created_at_index ON workflow_status (created_at);
CREATE INDEX idx_workflow_topic ON notifications (destination_uuid, topic);
CREATE INDEX "idx_workflow_status_delayed" ON "workflow_status" ("delay_until_epoch_ms") WHERE status = 'DELAYED';
CREATE INDEX "idx_workflow_status_forked_from" ON "workflow_status" ("forked_from") WHERE "forked_from" IS NOT NULL;
CREATE INDEX "idx_workflow_status_parent_workflow_id" ON "workflow_status" ("parent_workflow_id") WHERE "parent_workflow_id" IS NOT NULL;
CREATE UNIQUE INDEX "uq_workflow_status_dedup_id" ON "workflow_status" ("queue_name", "deduplication_id") WHERE "deduplication_id" IS NOT NULL;
CREATE INDEX "idx_workflow_status_pending" ON "workflow_status" ("created_at") WHERE "status" = 'PENDING';
CREATE INDEX "idx_workflow_status_failed" ON "workflow_status" ("status", "created_at") WHERE "status" IN ('ERROR', 'CANCELLED', 'MAX_RECOVERY_ATTEMPTS_EXCEEDED');
CREATE INDEX "idx_workflow_status_rate_limited" ON "workflow_status" ("queue_name", "started_at_epoch_ms") WHERE "rate_limited" = TRUE;
CREATE INDEX "idx_workflow_status_completed_at" ON "workflow_status" ("completed_at") WHERE "completed_at" IS NOT NULL;
CREATE INDEX "idx_workflow_status_started_at" ON "workflow_status" ("started_at_epoch_ms") WHERE "started_at_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_workflow_status_schedule_name" ON "workflow_status" ("schedule_name") WHERE "schedule_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_owner_version"
    ON application_versions ("application_name", "version_name")
    WHERE "application_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_unclaimed_version"
    ON application_versions ("version_name")
    WHERE "application_name" IS NULL;
CREATE INDEX idx_workflow_input_retention
    ON workflow_input (retention_timestamp);
CREATE INDEX idx_workflow_output_retention
    ON workflow_output (retention_timestamp);
CREATE INDEX idx_operation_outputs_retention
    ON operation_outputs (retention_timestamp);
CREATE INDEX "idx_workflow_status_in_flight_v2" ON "workflow_status" ("queue_name", "status", "priority", "created_at", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING');
CREATE INDEX "idx_workflow_status_partition_dequeue_v3" ON "workflow_status" ("queue_name", "status", "queue_partition_key", "priority", "created_at", "workflow_uuid", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING') AND "queue_partition_key" IS NOT NULL;
CREATE INDEX "idx_operation_outputs_completed_at_function_name_v2" ON "operation_outputs" ("completed_at_epoch_ms", "function_name", "application_name");
CREATE INDEX "idx_application_versions_timestamp" ON "application_versions" ("version_timestamp" DESC);
CREATE INDEX "idx_application_versions_owner_timestamp" ON "application_versions" ("application_name", "version_timestamp" DESC);
CREATE INDEX "idx_workflow_status_suspended" ON "workflow_status" ("delay_until_epoch_ms") WHERE "status" = 'SUSPENDED';
CREATE INDEX "idx_workflow_status_deadline_v2" ON "workflow_status" ("workflow_deadline_epoch_ms") WHERE "status" IN ('ENQUEUED', 'PENDING', 'DELAYED', 'SUSPENDED') AND "workflow_deadline_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_external_objects_store_created_at" ON "external_objects" ("store_id", "created_at");
CREATE INDEX "idx_workflow_status_archive_pending" ON "workflow_status" ("application_name", "completed_at", "workflow_uuid") WHERE "archive_pending" IS TRUE;
CREATE INDEX "idx_workflow_status_object" ON "workflow_status" ("object_name", "created_at", "application_name") WHERE "object_name" IS NOT NULL;
CREATE INDEX "idx_workflow_status_object_id" ON "workflow_status" ("object_id", "created_at", "application_name") WHERE "object_id" IS NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('inbox',16);
COMMIT;
