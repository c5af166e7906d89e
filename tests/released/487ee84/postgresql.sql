SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA dbos;
CREATE FUNCTION dbos.enqueue_workflow(workflow_name text, queue_name text, positional_args json[] DEFAULT ARRAY[]::json[], named_args json DEFAULT '{}'::json, class_name text DEFAULT NULL::text, config_name text DEFAULT NULL::text, workflow_id text DEFAULT NULL::text, app_version text DEFAULT NULL::text, timeout_ms bigint DEFAULT NULL::bigint, deadline_epoch_ms bigint DEFAULT NULL::bigint, deduplication_id text DEFAULT NULL::text, priority integer DEFAULT NULL::integer, queue_partition_key text DEFAULT NULL::text, authenticated_user text DEFAULT NULL::text, authenticated_roles text DEFAULT NULL::text, delay_until_epoch_ms bigint DEFAULT NULL::bigint, application_name text DEFAULT NULL::text, object_name text DEFAULT NULL::text, object_id text DEFAULT NULL::text) RETURNS text
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    v_workflow_id TEXT;
    v_serialized_inputs TEXT;
    v_owner_xid TEXT;
    v_recovery_attempts INT4 := 0;
    v_priority INT4;
    v_status TEXT;
BEGIN
    -- Validate required parameters
    IF workflow_name IS NULL OR workflow_name = '' THEN
        RAISE EXCEPTION 'Workflow name cannot be null or empty';
    END IF;
    IF queue_name IS NULL OR queue_name = '' THEN
        RAISE EXCEPTION 'Queue name cannot be null or empty';
    END IF;
    IF named_args IS NOT NULL AND jsonb_typeof(named_args::jsonb) != 'object' THEN
        RAISE EXCEPTION 'Named args must be a JSON object';
    END IF;
    IF workflow_id IS NOT NULL AND workflow_id = '' THEN
        RAISE EXCEPTION 'Workflow ID cannot be an empty string if provided.';
    END IF;
    IF delay_until_epoch_ms IS NOT NULL AND delay_until_epoch_ms < 0 THEN
        RAISE EXCEPTION 'delay_until_epoch_ms must be >= 0';
    END IF;
    IF (object_name IS NULL) != (object_id IS NULL) THEN
        RAISE EXCEPTION 'object_name and object_id must be given together';
    END IF;
    IF object_name = '' OR object_id = '' THEN
        RAISE EXCEPTION 'object_name and object_id cannot be empty strings';
    END IF;
    IF object_name IS NOT NULL AND (class_name IS NOT NULL OR config_name IS NOT NULL) THEN
        RAISE EXCEPTION 'object_name and object_id cannot be combined with class_name or config_name';
    END IF;
    v_workflow_id := COALESCE(workflow_id, gen_random_uuid()::TEXT);
    v_owner_xid := gen_random_uuid()::TEXT;
    v_priority := COALESCE(priority, 0);
    v_serialized_inputs := json_build_object(
        'positionalArgs', positional_args,
        'namedArgs', named_args
    )::TEXT;
    v_status := CASE WHEN delay_until_epoch_ms IS NULL THEN 'ENQUEUED' ELSE 'DELAYED' END;
    INSERT INTO "dbos".workflow_status (
        workflow_uuid, status,
        name, class_name, config_name,
        queue_name, deduplication_id, priority, queue_partition_key,
        application_version,
        recovery_attempts,
        workflow_timeout_ms, workflow_deadline_epoch_ms,
        parent_workflow_id, owner_xid, serialization,
        authenticated_user, authenticated_roles,
        delay_until_epoch_ms, application_name,
        object_name, object_id
    ) VALUES (
        v_workflow_id, v_status,
        workflow_name, class_name, config_name,
        queue_name, deduplication_id, v_priority, queue_partition_key,
        app_version,
        v_recovery_attempts,
        timeout_ms, deadline_epoch_ms,
        NULL, v_owner_xid, 'portable_json',
        authenticated_user, authenticated_roles,
        delay_until_epoch_ms, application_name,
        object_name, object_id
    )
    ON CONFLICT (workflow_uuid)
    DO UPDATE SET
        updated_at = EXCLUDED.updated_at;
    INSERT INTO "dbos".workflow_input (
        workflow_uuid, inputs
    ) VALUES (
        v_workflow_id, v_serialized_inputs
    )
    ON CONFLICT (workflow_uuid) DO NOTHING;
    RETURN v_workflow_id;
EXCEPTION
    WHEN unique_violation THEN
        RAISE EXCEPTION 'DBOS queue duplicated'
            USING DETAIL = format('Workflow %s with queue %s and deduplication ID %s already exists', v_workflow_id, queue_name, deduplication_id),
                ERRCODE = 'unique_violation';
END;
$$;
CREATE FUNCTION dbos.notifications_function() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    payload text := NEW.destination_uuid || '::' || NEW.topic;
BEGIN
    PERFORM pg_notify('dbos_notifications_channel', payload);
    RETURN NEW;
END;
$$;
CREATE FUNCTION dbos.send_message(destination_id text, message json, topic text DEFAULT NULL::text, message_id text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    v_topic TEXT := COALESCE(topic, '__null__topic__');
    v_message_id TEXT := COALESCE(message_id, gen_random_uuid()::TEXT);
BEGIN
    INSERT INTO "dbos".notifications (
        destination_uuid, topic, message, message_uuid, serialization
    ) VALUES (
        destination_id, v_topic, message, v_message_id, 'portable_json'
    )
    ON CONFLICT (message_uuid) DO NOTHING;
    UPDATE "dbos".workflow_status
    -- Status is tested in SET, not WHERE, so the planner cannot scan idx_workflow_status_suspended.
    SET delay_until_epoch_ms = CASE WHEN status = 'SUSPENDED' THEN 0 ELSE delay_until_epoch_ms END
    WHERE workflow_uuid = destination_id
        AND suspend_key = v_topic;
EXCEPTION
    WHEN foreign_key_violation THEN
        RAISE EXCEPTION 'DBOS non-existent workflow'
            USING DETAIL = format('Destination workflow %s does not exist', destination_id),
                ERRCODE = 'foreign_key_violation';
END;
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE dbos.application_versions (
    version_id text NOT NULL,
    version_name text NOT NULL,
    version_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    application_name text
);
CREATE TABLE dbos.dbos_migrations (
    version bigint NOT NULL
);
CREATE TABLE dbos.durable_object_state (
    application_name text NOT NULL,
    object_name text NOT NULL,
    object_id text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.event_dispatch_kv (
    service_name text NOT NULL,
    workflow_fn_name text NOT NULL,
    key text NOT NULL,
    value text,
    update_seq numeric(38,0),
    update_time numeric(38,15)
);
CREATE TABLE dbos.external_objects (
    object_key text NOT NULL,
    store_id text NOT NULL,
    workflow_uuid text NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE dbos.notifications (
    message_uuid text DEFAULT gen_random_uuid() NOT NULL,
    destination_uuid text NOT NULL,
    topic text,
    message text NOT NULL,
    created_at_epoch_ms bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    serialization text,
    consumed boolean DEFAULT false NOT NULL,
    consumed_by_function_id integer
);
CREATE TABLE dbos.operation_outputs (
    workflow_uuid text NOT NULL,
    function_id integer NOT NULL,
    function_name text DEFAULT ''::text NOT NULL,
    output text,
    error text,
    child_workflow_id text,
    started_at_epoch_ms bigint,
    completed_at_epoch_ms bigint,
    serialization text,
    application_name text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.queues (
    queue_id text DEFAULT (gen_random_uuid())::text NOT NULL,
    name text NOT NULL,
    concurrency integer,
    worker_concurrency integer,
    rate_limit_max integer,
    rate_limit_period_sec double precision,
    priority_enabled boolean DEFAULT false NOT NULL,
    partition_queue boolean DEFAULT false NOT NULL,
    polling_interval_sec double precision DEFAULT 1.0 NOT NULL,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    application_name text,
    partition_concurrency integer,
    partition_worker_concurrency integer,
    partition_rate_limit_max integer,
    partition_rate_limit_period_sec double precision
);
CREATE TABLE dbos.streams (
    workflow_uuid text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    "offset" integer NOT NULL,
    function_id integer DEFAULT 0 NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_events (
    workflow_uuid text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_events_history (
    workflow_uuid text NOT NULL,
    function_id integer NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_input (
    workflow_uuid text NOT NULL,
    inputs text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.workflow_output (
    workflow_uuid text NOT NULL,
    output text,
    error text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.workflow_schedules (
    schedule_id text NOT NULL,
    schedule_name text NOT NULL,
    workflow_name text NOT NULL,
    workflow_class_name text,
    schedule text NOT NULL,
    status text DEFAULT 'ACTIVE'::text NOT NULL,
    context text NOT NULL,
    last_fired_at text,
    automatic_backfill boolean DEFAULT false NOT NULL,
    cron_timezone text,
    queue_name text,
    application_name text,
    object_name text,
    object_id text,
    queue_partition_key text
);
CREATE TABLE dbos.workflow_status (
    workflow_uuid text NOT NULL,
    status text,
    name text,
    authenticated_user text,
    assumed_role text,
    authenticated_roles text,
    request text,
    output text,
    error text,
    executor_id text,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL,
    application_version text,
    application_id text,
    class_name character varying(255) DEFAULT NULL::character varying,
    config_name character varying(255) DEFAULT NULL::character varying,
    recovery_attempts bigint DEFAULT 0,
    queue_name text,
    workflow_timeout_ms bigint,
    workflow_deadline_epoch_ms bigint,
    inputs text,
    started_at_epoch_ms bigint,
    deduplication_id text,
    priority integer DEFAULT 0 NOT NULL,
    queue_partition_key text,
    forked_from text,
    owner_xid text,
    parent_workflow_id text,
    serialization text,
    delay_until_epoch_ms bigint,
    was_forked_from boolean DEFAULT false NOT NULL,
    rate_limited boolean DEFAULT false NOT NULL,
    completed_at bigint,
    attributes jsonb,
    schedule_name text,
    debounce_deadline_epoch_ms bigint,
    is_debounced boolean DEFAULT false NOT NULL,
    application_name text,
    creator_xid text,
    suspend_key text,
    archive_pending boolean,
    result_waiter_ids text[],
    object_name text,
    object_id text
);
CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.answers (
    repository bigint NOT NULL,
    comment bigint NOT NULL,
    answered_at double precision NOT NULL
);
CREATE TABLE public.audit (
    seq bigint NOT NULL,
    repository bigint NOT NULL,
    number integer NOT NULL,
    at double precision NOT NULL,
    kind text NOT NULL,
    subject text,
    verdict text NOT NULL,
    causes text NOT NULL
);
CREATE SEQUENCE public.audit_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.audit_seq_seq OWNED BY public.audit.seq;
CREATE TABLE public.inbox (
    seq bigint NOT NULL,
    delivery text,
    key text NOT NULL,
    reason text NOT NULL,
    priority integer NOT NULL,
    installation bigint NOT NULL,
    repository bigint NOT NULL,
    number integer NOT NULL,
    sha text,
    attempts integer NOT NULL,
    stored_at double precision NOT NULL,
    due_at double precision NOT NULL,
    queued boolean NOT NULL,
    done_at double precision
);
CREATE SEQUENCE public.inbox_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.inbox_seq_seq OWNED BY public.inbox.seq;
CREATE TABLE public.mentions (
    repository bigint NOT NULL,
    digest text NOT NULL,
    number integer NOT NULL
);
CREATE TABLE public.merge_groups (
    repository bigint NOT NULL,
    number integer NOT NULL,
    sha text NOT NULL
);
CREATE TABLE public.pauses (
    installation bigint NOT NULL,
    priority integer NOT NULL,
    until double precision NOT NULL
);
CREATE TABLE public.pulls (
    repository bigint NOT NULL,
    number integer NOT NULL,
    head text NOT NULL,
    "trailing" boolean NOT NULL,
    open boolean NOT NULL,
    merged boolean NOT NULL,
    insider boolean NOT NULL,
    work_item text,
    executor text,
    receipt text,
    predecessors json NOT NULL,
    successors json NOT NULL,
    verdict text NOT NULL,
    headline text NOT NULL,
    observe boolean NOT NULL,
    created_at double precision NOT NULL,
    closed_at double precision,
    updated_at double precision NOT NULL,
    checked_at double precision NOT NULL
);
CREATE TABLE public.repositories (
    id bigint NOT NULL,
    installation bigint NOT NULL,
    name text DEFAULT ''::text NOT NULL,
    policy_edition double precision,
    policy_digest text,
    swept_through double precision,
    swept_tip text
);
CREATE TABLE public.statuses (
    repository bigint NOT NULL,
    sha text NOT NULL,
    state text NOT NULL,
    description text NOT NULL,
    written_at double precision NOT NULL
);
CREATE TABLE public.workers (
    id text NOT NULL,
    seen_at double precision NOT NULL
);
ALTER TABLE ONLY public.audit ALTER COLUMN seq SET DEFAULT nextval('public.audit_seq_seq'::regclass);
ALTER TABLE ONLY public.inbox ALTER COLUMN seq SET DEFAULT nextval('public.inbox_seq_seq'::regclass);
INSERT INTO dbos.application_versions VALUES ('15e5fd97-a7a8-4617-bd4c-fa2c7e3c16d3', '1', 1798270022737, 1798270022737, 'handoff');
INSERT INTO dbos.dbos_migrations VALUES (142);
INSERT INTO dbos.operation_outputs VALUES ('3eee2632-9820-4de2-8f7e-ea038973e6bf', 1, 'run', 'gAROLg==', NULL, NULL, 1798270022936, 1798270023091, 'py_pickle', 'handoff', 1798270023096);
INSERT INTO dbos.operation_outputs VALUES ('d151be9f-73ab-457a-b176-1aee3e437e9f', 1, 'run', 'gAROLg==', NULL, NULL, 1798270023162, 1798270023191, 'py_pickle', 'handoff', 1798270023192);
INSERT INTO dbos.operation_outputs VALUES ('9ea112f9-bc6d-402e-94a2-f08ca5bfcbfb', 1, 'run', 'gAROLg==', NULL, NULL, 1798270023267, 1798270023520, 'py_pickle', 'handoff', 1798270023521);
INSERT INTO dbos.operation_outputs VALUES ('b6af30be-b7ab-467c-a789-ca16a2be95d5', 1, 'run', 'gAROLg==', NULL, NULL, 1798270023618, 1798270023786, 'py_pickle', 'handoff', 1798270023789);
INSERT INTO dbos.operation_outputs VALUES ('3468708e-958a-47d9-b439-10e0d93aafb0', 1, 'run', 'gAROLg==', NULL, NULL, 1798270023888, 1798270024011, 'py_pickle', 'handoff', 1798270024014);
INSERT INTO dbos.operation_outputs VALUES ('7ad8ded8-5fec-475d-a444-c51f0c0923f7', 1, 'run', 'gAROLg==', NULL, NULL, 1798270026089, 1798270026242, 'py_pickle', 'handoff', 1798270026243);
INSERT INTO dbos.operation_outputs VALUES ('1d48cf39-7cfc-477f-b498-e8344e5ee7aa', 1, 'run', 'gAROLg==', NULL, NULL, 1798270026325, 1798270026410, 'py_pickle', 'handoff', 1798270026411);
INSERT INTO dbos.operation_outputs VALUES ('ae9d922a-a82f-4865-8e1a-441f41fd5918', 1, 'run', 'gAROLg==', NULL, NULL, 1798270026508, 1798270026696, 'py_pickle', 'handoff', 1798270026697);
INSERT INTO dbos.operation_outputs VALUES ('d87cb02d-6eb9-48ee-aed7-bdaa0188b6e5', 1, 'run', 'gAROLg==', NULL, NULL, 1798270026752, 1798270026899, 'py_pickle', 'handoff', 1798270026901);
INSERT INTO dbos.operation_outputs VALUES ('3da26d37-cc7a-4a2d-a4f8-1b5471bb8fcf', 1, 'run', 'gAROLg==', NULL, NULL, 1798270029095, 1798270029394, 'py_pickle', 'handoff', 1798270029396);
INSERT INTO dbos.operation_outputs VALUES ('ffc21f65-695b-4348-9d21-6eb142ea3355', 1, 'run', 'gAROLg==', NULL, NULL, 1798270030410, 1798270030601, 'py_pickle', 'handoff', 1798270030603);
INSERT INTO dbos.operation_outputs VALUES ('b1b3385b-a8f4-4edb-bc82-c77facf6af67', 1, 'run', 'gAROLg==', NULL, NULL, 1798270030667, 1798270030831, 'py_pickle', 'handoff', 1798270030832);
INSERT INTO dbos.operation_outputs VALUES ('4e6c83a5-e055-4d98-a707-c699249fc332', 1, 'run', 'gAROLg==', NULL, NULL, 1798270030881, 1798270030999, 'py_pickle', 'handoff', 1798270031000);
INSERT INTO dbos.queues VALUES ('54a816fe-7bc7-484b-b2dd-bb9978c6c221', 'handoff', NULL, 8, NULL, NULL, true, true, 0.25, 1798270022776, 1798270022774, 'handoff', 1, NULL, NULL, NULL);
INSERT INTO dbos.workflow_input VALUES ('3eee2632-9820-4de2-8f7e-ea038973e6bf', 'gASVKgAAAAAAAAB9lCiMBGFyZ3OUjA5pbnN0YWxsYXRpb24gMZSFlIwGa3dhcmdzlH2UdS4=', 1798270022847);
INSERT INTO dbos.workflow_input VALUES ('d151be9f-73ab-457a-b176-1aee3e437e9f', 'gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzCUhZSMBmt3YXJnc5R9lHUu', 1798270023091);
INSERT INTO dbos.workflow_input VALUES ('9ea112f9-bc6d-402e-94a2-f08ca5bfcbfb', 'gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzGUhZSMBmt3YXJnc5R9lHUu', 1798270023213);
INSERT INTO dbos.workflow_input VALUES ('b6af30be-b7ab-467c-a789-ca16a2be95d5', 'gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzGUhZSMBmt3YXJnc5R9lHUu', 1798270023570);
INSERT INTO dbos.workflow_input VALUES ('3468708e-958a-47d9-b439-10e0d93aafb0', 'gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzGUhZSMBmt3YXJnc5R9lHUu', 1798270023802);
INSERT INTO dbos.workflow_input VALUES ('7ad8ded8-5fec-475d-a444-c51f0c0923f7', 'gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzKUhZSMBmt3YXJnc5R9lHUu', 1798270026041);
INSERT INTO dbos.workflow_input VALUES ('1d48cf39-7cfc-477f-b498-e8344e5ee7aa', 'gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzGUhZSMBmt3YXJnc5R9lHUu', 1798270026242);
INSERT INTO dbos.workflow_input VALUES ('ae9d922a-a82f-4865-8e1a-441f41fd5918', 'gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzKUhZSMBmt3YXJnc5R9lHUu', 1798270026442);
INSERT INTO dbos.workflow_input VALUES ('d87cb02d-6eb9-48ee-aed7-bdaa0188b6e5', 'gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzKUhZSMBmt3YXJnc5R9lHUu', 1798270026722);
INSERT INTO dbos.workflow_input VALUES ('3da26d37-cc7a-4a2d-a4f8-1b5471bb8fcf', 'gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzKUhZSMBmt3YXJnc5R9lHUu', 1798270029053);
INSERT INTO dbos.workflow_input VALUES ('ffc21f65-695b-4348-9d21-6eb142ea3355', 'gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzKUhZSMBmt3YXJnc5R9lHUu', 1798270030352);
INSERT INTO dbos.workflow_input VALUES ('b1b3385b-a8f4-4edb-bc82-c77facf6af67', 'gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzOUhZSMBmt3YXJnc5R9lHUu', 1798270030626);
INSERT INTO dbos.workflow_input VALUES ('4e6c83a5-e055-4d98-a707-c699249fc332', 'gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzSUhZSMBmt3YXJnc5R9lHUu', 1798270030848);
INSERT INTO dbos.workflow_input VALUES ('32bf042a-928d-4265-9f0d-ee5403541153', 'gASVIgAAAAAAAAB9lCiMBGFyZ3OUjAYxMDAxIzWUhZSMBmt3YXJnc5R9lHUu', 1798270044113);
INSERT INTO dbos.workflow_output VALUES ('3eee2632-9820-4de2-8f7e-ea038973e6bf', 'gAROLg==', NULL, 1798270023106);
INSERT INTO dbos.workflow_output VALUES ('d151be9f-73ab-457a-b176-1aee3e437e9f', 'gAROLg==', NULL, 1798270023193);
INSERT INTO dbos.workflow_output VALUES ('9ea112f9-bc6d-402e-94a2-f08ca5bfcbfb', 'gAROLg==', NULL, 1798270023523);
INSERT INTO dbos.workflow_output VALUES ('b6af30be-b7ab-467c-a789-ca16a2be95d5', 'gAROLg==', NULL, 1798270023795);
INSERT INTO dbos.workflow_output VALUES ('3468708e-958a-47d9-b439-10e0d93aafb0', 'gAROLg==', NULL, 1798270024020);
INSERT INTO dbos.workflow_output VALUES ('7ad8ded8-5fec-475d-a444-c51f0c0923f7', 'gAROLg==', NULL, 1798270026245);
INSERT INTO dbos.workflow_output VALUES ('1d48cf39-7cfc-477f-b498-e8344e5ee7aa', 'gAROLg==', NULL, 1798270026414);
INSERT INTO dbos.workflow_output VALUES ('ae9d922a-a82f-4865-8e1a-441f41fd5918', 'gAROLg==', NULL, 1798270026702);
INSERT INTO dbos.workflow_output VALUES ('d87cb02d-6eb9-48ee-aed7-bdaa0188b6e5', 'gAROLg==', NULL, 1798270026904);
INSERT INTO dbos.workflow_output VALUES ('3da26d37-cc7a-4a2d-a4f8-1b5471bb8fcf', 'gAROLg==', NULL, 1798270029398);
INSERT INTO dbos.workflow_output VALUES ('ffc21f65-695b-4348-9d21-6eb142ea3355', 'gAROLg==', NULL, 1798270030607);
INSERT INTO dbos.workflow_output VALUES ('b1b3385b-a8f4-4edb-bc82-c77facf6af67', 'gAROLg==', NULL, 1798270030834);
INSERT INTO dbos.workflow_output VALUES ('4e6c83a5-e055-4d98-a707-c699249fc332', 'gAROLg==', NULL, 1798270031002);
INSERT INTO dbos.workflow_status VALUES ('3eee2632-9820-4de2-8f7e-ea038973e6bf', 'SUCCESS', 'look', NULL, NULL, NULL, NULL, NULL, NULL, '49d1b8adc3d7444b927ac214aa4006ce', 1798270022844, 1798270023106, '1', NULL, NULL, NULL, 1, 'handoff', NULL, NULL, NULL, 1798270022896, NULL, 0, 'installation 1', NULL, NULL, NULL, 'py_pickle', NULL, false, false, 1798270023106, 'null', NULL, NULL, false, 'handoff', '46fe7d68-aaa9-4f38-bc78-9ab21ec055f1', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('d151be9f-73ab-457a-b176-1aee3e437e9f', 'SUCCESS', 'look', NULL, NULL, NULL, NULL, NULL, NULL, '49d1b8adc3d7444b927ac214aa4006ce', 1798270023088, 1798270023193, '1', NULL, NULL, NULL, 1, 'handoff', NULL, NULL, NULL, 1798270023152, NULL, 0, '1001#0', NULL, NULL, NULL, 'py_pickle', NULL, false, false, 1798270023193, 'null', NULL, NULL, false, 'handoff', '8a349328-c874-4aa1-ba5a-ca11aff7a0ca', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('9ea112f9-bc6d-402e-94a2-f08ca5bfcbfb', 'SUCCESS', 'look', NULL, NULL, NULL, NULL, NULL, NULL, '49d1b8adc3d7444b927ac214aa4006ce', 1798270023212, 1798270023523, '1', NULL, NULL, NULL, 1, 'handoff', NULL, NULL, NULL, 1798270023237, NULL, 0, '1001#1', NULL, NULL, NULL, 'py_pickle', NULL, false, false, 1798270023523, 'null', NULL, NULL, false, 'handoff', 'b254017a-8f78-4778-9258-f39b70212d68', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('b6af30be-b7ab-467c-a789-ca16a2be95d5', 'SUCCESS', 'look', NULL, NULL, NULL, NULL, NULL, NULL, '49d1b8adc3d7444b927ac214aa4006ce', 1798270023558, 1798270023795, '1', NULL, NULL, NULL, 1, 'handoff', NULL, NULL, NULL, 1798270023604, NULL, 0, '1001#1', NULL, NULL, NULL, 'py_pickle', NULL, false, false, 1798270023795, 'null', NULL, NULL, false, 'handoff', 'e4473515-5d5d-4ed2-871f-2fe544a90595', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('3468708e-958a-47d9-b439-10e0d93aafb0', 'SUCCESS', 'look', NULL, NULL, NULL, NULL, NULL, NULL, '49d1b8adc3d7444b927ac214aa4006ce', 1798270023801, 1798270024020, '1', NULL, NULL, NULL, 1, 'handoff', NULL, NULL, NULL, 1798270023865, NULL, 0, '1001#1', NULL, NULL, NULL, 'py_pickle', NULL, false, false, 1798270024020, 'null', NULL, NULL, false, 'handoff', 'f38dc236-e984-4b41-b1bb-4266be9e219d', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('7ad8ded8-5fec-475d-a444-c51f0c0923f7', 'SUCCESS', 'look', NULL, NULL, NULL, NULL, NULL, NULL, '49d1b8adc3d7444b927ac214aa4006ce', 1798270026041, 1798270026245, '1', NULL, NULL, NULL, 1, 'handoff', NULL, NULL, NULL, 1798270026067, NULL, 0, '1001#2', NULL, NULL, NULL, 'py_pickle', NULL, false, false, 1798270026245, 'null', NULL, NULL, false, 'handoff', 'a87b8493-fe16-45f7-bcee-5c236bcdce5c', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('1d48cf39-7cfc-477f-b498-e8344e5ee7aa', 'SUCCESS', 'look', NULL, NULL, NULL, NULL, NULL, NULL, '49d1b8adc3d7444b927ac214aa4006ce', 1798270026241, 1798270026414, '1', NULL, NULL, NULL, 1, 'handoff', NULL, NULL, NULL, 1798270026292, NULL, 0, '1001#1', NULL, NULL, NULL, 'py_pickle', NULL, false, false, 1798270026414, 'null', NULL, NULL, false, 'handoff', '662b7fcd-5cc5-4ee8-9988-0bab0b033d9b', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('ae9d922a-a82f-4865-8e1a-441f41fd5918', 'SUCCESS', 'look', NULL, NULL, NULL, NULL, NULL, NULL, '49d1b8adc3d7444b927ac214aa4006ce', 1798270026441, 1798270026702, '1', NULL, NULL, NULL, 1, 'handoff', NULL, NULL, NULL, 1798270026478, NULL, 0, '1001#2', NULL, NULL, NULL, 'py_pickle', NULL, false, false, 1798270026702, 'null', NULL, NULL, false, 'handoff', '6d6eb205-6565-42d3-961a-69470abe801c', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('d87cb02d-6eb9-48ee-aed7-bdaa0188b6e5', 'SUCCESS', 'look', NULL, NULL, NULL, NULL, NULL, NULL, '49d1b8adc3d7444b927ac214aa4006ce', 1798270026721, 1798270026904, '1', NULL, NULL, NULL, 1, 'handoff', NULL, NULL, NULL, 1798270026738, NULL, 0, '1001#2', NULL, NULL, NULL, 'py_pickle', NULL, false, false, 1798270026904, 'null', NULL, NULL, false, 'handoff', 'ca7094d5-4e89-4cd5-9d9e-4f5ec1f3328b', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('3da26d37-cc7a-4a2d-a4f8-1b5471bb8fcf', 'SUCCESS', 'look', NULL, NULL, NULL, NULL, NULL, NULL, '49d1b8adc3d7444b927ac214aa4006ce', 1798270029052, 1798270029398, '1', NULL, NULL, NULL, 1, 'handoff', NULL, NULL, NULL, 1798270029080, NULL, 0, '1001#2', NULL, NULL, NULL, 'py_pickle', NULL, false, false, 1798270029398, 'null', NULL, NULL, false, 'handoff', 'd3d2e30d-8a0d-4deb-be55-2124d7f73285', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('ffc21f65-695b-4348-9d21-6eb142ea3355', 'SUCCESS', 'look', NULL, NULL, NULL, NULL, NULL, NULL, '49d1b8adc3d7444b927ac214aa4006ce', 1798270030350, 1798270030607, '1', NULL, NULL, NULL, 1, 'handoff', NULL, NULL, NULL, 1798270030388, NULL, 0, '1001#2', NULL, NULL, NULL, 'py_pickle', NULL, false, false, 1798270030607, 'null', NULL, NULL, false, 'handoff', '50375f98-9f2a-4e12-9b3b-10fb452dec3e', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('b1b3385b-a8f4-4edb-bc82-c77facf6af67', 'SUCCESS', 'look', NULL, NULL, NULL, NULL, NULL, NULL, '49d1b8adc3d7444b927ac214aa4006ce', 1798270030625, 1798270030834, '1', NULL, NULL, NULL, 1, 'handoff', NULL, NULL, NULL, 1798270030654, NULL, 0, '1001#3', NULL, NULL, NULL, 'py_pickle', NULL, false, false, 1798270030834, 'null', NULL, NULL, false, 'handoff', '2408a741-fe64-40a1-a68a-a88bb727cb1f', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('4e6c83a5-e055-4d98-a707-c699249fc332', 'SUCCESS', 'look', NULL, NULL, NULL, NULL, NULL, NULL, '49d1b8adc3d7444b927ac214aa4006ce', 1798270030847, 1798270031002, '1', NULL, NULL, NULL, 1, 'handoff', NULL, NULL, NULL, 1798270030866, NULL, 0, '1001#4', NULL, NULL, NULL, 'py_pickle', NULL, false, false, 1798270031002, 'null', NULL, NULL, false, 'handoff', '0ed144c9-9e7a-4e4b-9a35-1b6fd615d0de', NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('32bf042a-928d-4265-9f0d-ee5403541153', 'ENQUEUED', 'look', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1798270044110, 1798270044110, '1', NULL, NULL, NULL, 0, 'handoff', NULL, NULL, NULL, NULL, NULL, 0, '1001#5', NULL, NULL, NULL, 'py_pickle', NULL, false, false, NULL, 'null', NULL, NULL, false, 'handoff', '2287d87d-2d41-4230-8964-811b16438991', NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.alembic_version VALUES ('0001');
INSERT INTO public.answers VALUES (1001, 1008, 1798270023.7573857);
INSERT INTO public.answers VALUES (1001, 1019, 1798270026.6713438);
INSERT INTO public.answers VALUES (1001, 1023, 1798270026.883434);
INSERT INTO public.answers VALUES (1001, 1031, 1798270030.5800583);
INSERT INTO public.audit VALUES (1, 1001, 1, 1798270023.4059956, 'verdict', NULL, 'OK', '');
INSERT INTO public.audit VALUES (2, 1001, 2, 1798270026.1390607, 'verdict', NULL, 'OK', '');
INSERT INTO public.audit VALUES (3, 1001, 2, 1798270026.6451662, 'check', '1019 push', 'OK', '');
INSERT INTO public.audit VALUES (4, 1001, 2, 1798270026.8497527, 'check', '1023 deploy', 'BLOCKED_AUTHORITY', 'not_granted');
INSERT INTO public.audit VALUES (5, 1001, 2, 1798270029.3087983, 'verdict', NULL, 'BLOCKED_STALE_STATE', 'stale');
INSERT INTO public.audit VALUES (6, 1001, 2, 1798270030.5020137, 'verdict', NULL, 'OK', '');
INSERT INTO public.audit VALUES (7, 1001, 3, 1798270030.7353704, 'verdict', NULL, 'OK', '');
INSERT INTO public.audit VALUES (8, 1001, 4, 1798270030.9322538, 'verdict', NULL, 'OK', '');
INSERT INTO public.inbox VALUES (1, '96cf31f6-f6e5-449b-8172-e75a68913b07', 'installation 1', 'installed', 4, 1, 0, 0, NULL, 0, 1798270022.810494, 1798270022.8180509, true, 1798270023.0820405);
INSERT INTO public.inbox VALUES (2, NULL, '1001#0', 'sweep', 8, 1, 1001, 0, NULL, 0, 1798270023.0791078, 1798270023.0839083, true, 1798270023.185298);
INSERT INTO public.inbox VALUES (3, '231dcb2f-a531-4a97-95e4-92c7c7e45788', '1001#1', 'changed', 1, 1, 1001, 1, '5079c97c67e18d9865e1f11251077dd241e30116', 0, 1798270023.2085006, 1798270023.2093482, true, 1798270023.514659);
INSERT INTO public.inbox VALUES (4, '9ace4c54-22e8-4fec-95d0-2cf3d711f6b0', '1001#1', 'changed', 1, 1, 1001, 1, NULL, 0, 1798270023.5324485, 1798270023.537485, true, 1798270023.783763);
INSERT INTO public.inbox VALUES (5, '527ac164-3934-40e1-bff3-790156aa04a1', '1001#1', 'changed', 1, 1, 1001, 1, '5079c97c67e18d9865e1f11251077dd241e30116', 0, 1798270023.7953281, 1798270023.7963338, true, 1798270024.005621);
INSERT INTO public.inbox VALUES (6, '439a5574-6e78-402d-9a48-f6e098645d56', '1001#2', 'changed', 1, 1, 1001, 2, '43ae8ecaa561d9f2c894e9d439f5def3bf76ec07', 0, 1798270026.0341096, 1798270026.0350711, true, 1798270026.2362099);
INSERT INTO public.inbox VALUES (7, NULL, '1001#1', 'neighbour', 11, 1, 1001, 1, NULL, 0, 1798270026.1471531, 1798270026.2374384, true, 1798270026.4038994);
INSERT INTO public.inbox VALUES (8, '149346a7-1809-45c6-8d41-cbfbc2f64a9b', '1001#2', 'changed', 1, 1, 1001, 2, NULL, 0, 1798270026.432044, 1798270026.4344053, true, 1798270026.6892211);
INSERT INTO public.inbox VALUES (9, '0972a0c7-dc16-4f06-8b8e-37a918209c80', '1001#2', 'changed', 1, 1, 1001, 2, NULL, 0, 1798270026.7142594, 1798270026.7163668, true, 1798270026.8964853);
INSERT INTO public.inbox VALUES (10, 'd897f87a-54c8-4d26-a8d2-fa9a5c52e98f', '1001#2', 'pushed', 0, 1, 1001, 2, 'dda61168d96cd1555e890f0398443d2ca8c60e94', 0, 1798270029.04641, 1798270029.0476205, true, 1798270029.3866415);
INSERT INTO public.inbox VALUES (11, '45ff8f9b-c4ea-4ba6-8d36-66ef6dfe225c', '1001#2', 'changed', 1, 1, 1001, 2, NULL, 0, 1798270030.3424294, 1798270030.3444662, true, 1798270030.5967283);
INSERT INTO public.inbox VALUES (12, 'd7e9a46c-f311-4144-a54e-ce825a59af82', '1001#3', 'changed', 1, 1, 1001, 3, '9a411181ba69443cfce2c045fd7eedeac973816d', 0, 1798270030.61178, 1798270030.6136646, true, 1798270030.8282118);
INSERT INTO public.inbox VALUES (14, NULL, '1001#3', 'neighbour', 11, 1, 1001, 3, NULL, 0, 1798270030.9363813, 1798270030.9363813, false, NULL);
INSERT INTO public.inbox VALUES (13, 'a3bf4990-0d84-41be-bbae-6d1722e2debb', '1001#4', 'changed', 1, 1, 1001, 4, '31570e3c1d135e885954ecfc546a10c70a7f49ec', 0, 1798270030.8417418, 1798270030.8435209, true, 1798270030.9969194);
INSERT INTO public.inbox VALUES (15, 'a388503e-a278-461f-8e34-44a6a40b16a8', '1001#5', 'changed', 1, 1, 1001, 5, '5b76eb00b9cb2b57126e6f957767e0fec8550c28', 0, 1798270044.0898824, 1798270044.093243, true, NULL);
INSERT INTO public.inbox VALUES (16, 'd3b2b950-9731-4cf1-b6f9-de4caa6b3e49', '1001#5', 'changed', 1, 1, 1001, 5, NULL, 0, 1798270044.1194394, 1798270044.1194394, false, NULL);
INSERT INTO public.mentions VALUES (1001, '0da3174c441a36c80c2ecf4b09fc7fa4', 1);
INSERT INTO public.mentions VALUES (1001, 'e16bf6b6856554d4796487988a10b693', 2);
INSERT INTO public.mentions VALUES (1001, '0da3174c441a36c80c2ecf4b09fc7fa4', 2);
INSERT INTO public.mentions VALUES (1001, '1e0ec7f2b2652bc44935e0fb1f3c2aa0', 3);
INSERT INTO public.mentions VALUES (1001, '2480969a0468e7fdb8db894e1855685a', 4);
INSERT INTO public.mentions VALUES (1001, '1e0ec7f2b2652bc44935e0fb1f3c2aa0', 4);
INSERT INTO public.pauses VALUES (1, 10, 1798270039.0000174);
INSERT INTO public.pulls VALUES (1001, 1, '5079c97c67e18d9865e1f11251077dd241e30116', false, false, true, true, 'pay-1', 'Claude Code', 'The design is agreed.', '[]', '[]', 'OK', 'the header matches 5079c97 (pay-1)', false, 1798270023, 1798270023, 1798270024, 1798270026.3392336);
INSERT INTO public.pulls VALUES (1001, 2, 'dda61168d96cd1555e890f0398443d2ca8c60e94', false, true, false, true, 'pay-2', 'Codex', NULL, '["pay-1"]', '[]', 'OK', 'the header matches dda6116 (pay-2)', false, 1798270026, NULL, 1798270030, 1798270030.4233332);
INSERT INTO public.pulls VALUES (1001, 3, '9a411181ba69443cfce2c045fd7eedeac973816d', false, true, false, true, 'tax-1', NULL, NULL, '[]', '[]', 'OK', 'the header matches 9a41118 (tax-1)', false, 1798270030, NULL, 1798270030, 1798270030.682301);
INSERT INTO public.pulls VALUES (1001, 4, '31570e3c1d135e885954ecfc546a10c70a7f49ec', false, true, false, true, 'tax-2', NULL, NULL, '["tax-1"]', '[]', 'OK', 'the header matches 31570e3 (tax-2)', false, 1798270030, NULL, 1798270030, 1798270030.8914433);
INSERT INTO public.repositories VALUES (1001, 1, 'acme/shop', NULL, NULL, 0, NULL);
INSERT INTO public.statuses VALUES (1001, '5079c97c67e18d9865e1f11251077dd241e30116', 'success', 'OK: the header matches 5079c97 (pay-1)', 1798270023.456447);
INSERT INTO public.statuses VALUES (1001, '43ae8ecaa561d9f2c894e9d439f5def3bf76ec07', 'success', 'OK: the header matches 43ae8ec (pay-2)', 1798270026.1951416);
INSERT INTO public.statuses VALUES (1001, 'dda61168d96cd1555e890f0398443d2ca8c60e94', 'success', 'OK: the header matches dda6116 (pay-2)', 1798270030.537291);
INSERT INTO public.statuses VALUES (1001, '9a411181ba69443cfce2c045fd7eedeac973816d', 'success', 'OK: the header matches 9a41118 (tax-1)', 1798270030.795614);
INSERT INTO public.statuses VALUES (1001, '31570e3c1d135e885954ecfc546a10c70a7f49ec', 'success', 'OK: the header matches 31570e3 (tax-2)', 1798270030.976265);
INSERT INTO public.workers VALUES ('49d1b8adc3d7444b927ac214aa4006ce', 0);
SELECT pg_catalog.setval('public.audit_seq_seq', 8, true);
SELECT pg_catalog.setval('public.inbox_seq_seq', 16, true);
ALTER TABLE ONLY dbos.application_versions
    ADD CONSTRAINT application_versions_pkey PRIMARY KEY (version_id);
ALTER TABLE ONLY dbos.application_versions
    ADD CONSTRAINT application_versions_version_name_key UNIQUE (version_name);
ALTER TABLE ONLY dbos.dbos_migrations
    ADD CONSTRAINT dbos_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY dbos.durable_object_state
    ADD CONSTRAINT durable_object_state_pkey PRIMARY KEY (application_name, object_name, object_id, key);
ALTER TABLE ONLY dbos.event_dispatch_kv
    ADD CONSTRAINT event_dispatch_kv_pkey PRIMARY KEY (service_name, workflow_fn_name, key);
ALTER TABLE ONLY dbos.external_objects
    ADD CONSTRAINT external_objects_pkey PRIMARY KEY (store_id, object_key);
ALTER TABLE ONLY dbos.notifications
    ADD CONSTRAINT notifications_pkey PRIMARY KEY (message_uuid);
ALTER TABLE ONLY dbos.operation_outputs
    ADD CONSTRAINT operation_outputs_pkey PRIMARY KEY (workflow_uuid, function_id);
ALTER TABLE ONLY dbos.queues
    ADD CONSTRAINT queues_name_key UNIQUE (name);
ALTER TABLE ONLY dbos.queues
    ADD CONSTRAINT queues_pkey PRIMARY KEY (queue_id);
ALTER TABLE ONLY dbos.streams
    ADD CONSTRAINT streams_pkey PRIMARY KEY (workflow_uuid, key, "offset");
ALTER TABLE ONLY dbos.workflow_events_history
    ADD CONSTRAINT workflow_events_history_pkey PRIMARY KEY (workflow_uuid, function_id, key);
ALTER TABLE ONLY dbos.workflow_events
    ADD CONSTRAINT workflow_events_pkey PRIMARY KEY (workflow_uuid, key);
ALTER TABLE ONLY dbos.workflow_input
    ADD CONSTRAINT workflow_input_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY dbos.workflow_output
    ADD CONSTRAINT workflow_output_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY dbos.workflow_schedules
    ADD CONSTRAINT workflow_schedules_pkey PRIMARY KEY (schedule_id);
ALTER TABLE ONLY dbos.workflow_schedules
    ADD CONSTRAINT workflow_schedules_schedule_name_key UNIQUE (schedule_name);
ALTER TABLE ONLY dbos.workflow_status
    ADD CONSTRAINT workflow_status_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.answers
    ADD CONSTRAINT answers_pkey PRIMARY KEY (repository, comment);
ALTER TABLE ONLY public.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.inbox
    ADD CONSTRAINT inbox_delivery_key UNIQUE (delivery);
ALTER TABLE ONLY public.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.mentions
    ADD CONSTRAINT mentions_pkey PRIMARY KEY (repository, digest, number);
ALTER TABLE ONLY public.merge_groups
    ADD CONSTRAINT merge_groups_pkey PRIMARY KEY (repository, number, sha);
ALTER TABLE ONLY public.pauses
    ADD CONSTRAINT pauses_pkey PRIMARY KEY (installation, priority);
ALTER TABLE ONLY public.pulls
    ADD CONSTRAINT pulls_pkey PRIMARY KEY (repository, number);
ALTER TABLE ONLY public.repositories
    ADD CONSTRAINT repositories_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.statuses
    ADD CONSTRAINT statuses_pkey PRIMARY KEY (repository, sha);
ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);
CREATE INDEX idx_application_versions_owner_timestamp ON dbos.application_versions USING btree (application_name, version_timestamp DESC);
CREATE INDEX idx_application_versions_timestamp ON dbos.application_versions USING btree (version_timestamp DESC);
CREATE INDEX idx_external_objects_store_created_at ON dbos.external_objects USING btree (store_id, created_at);
CREATE INDEX idx_operation_outputs_completed_at_function_name_v2 ON dbos.operation_outputs USING btree (completed_at_epoch_ms, function_name) INCLUDE (application_name);
CREATE INDEX idx_operation_outputs_retention ON dbos.operation_outputs USING btree (retention_timestamp);
CREATE INDEX idx_workflow_input_retention ON dbos.workflow_input USING btree (retention_timestamp);
CREATE INDEX idx_workflow_output_retention ON dbos.workflow_output USING btree (retention_timestamp);
CREATE INDEX idx_workflow_status_archive_pending ON dbos.workflow_status USING btree (application_name, completed_at, workflow_uuid) WHERE (archive_pending IS TRUE);
CREATE INDEX idx_workflow_status_attributes ON dbos.workflow_status USING gin (attributes) WHERE (attributes IS NOT NULL);
CREATE INDEX idx_workflow_status_completed_at ON dbos.workflow_status USING btree (completed_at) WHERE (completed_at IS NOT NULL);
CREATE INDEX idx_workflow_status_deadline_v2 ON dbos.workflow_status USING btree (workflow_deadline_epoch_ms) WHERE ((status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text, 'DELAYED'::text, 'SUSPENDED'::text])) AND (workflow_deadline_epoch_ms IS NOT NULL));
CREATE INDEX idx_workflow_status_delayed ON dbos.workflow_status USING btree (delay_until_epoch_ms) WHERE (status = 'DELAYED'::text);
CREATE INDEX idx_workflow_status_failed ON dbos.workflow_status USING btree (status, created_at) WHERE (status = ANY (ARRAY['ERROR'::text, 'CANCELLED'::text, 'MAX_RECOVERY_ATTEMPTS_EXCEEDED'::text]));
CREATE INDEX idx_workflow_status_forked_from ON dbos.workflow_status USING btree (forked_from) WHERE (forked_from IS NOT NULL);
CREATE INDEX idx_workflow_status_in_flight_v2 ON dbos.workflow_status USING btree (queue_name, status, priority, created_at) INCLUDE (application_name) WHERE (status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text]));
CREATE INDEX idx_workflow_status_object ON dbos.workflow_status USING btree (object_name, created_at) INCLUDE (application_name) WHERE (object_name IS NOT NULL);
CREATE INDEX idx_workflow_status_object_id ON dbos.workflow_status USING btree (object_id, created_at) INCLUDE (application_name) WHERE (object_id IS NOT NULL);
CREATE INDEX idx_workflow_status_parent_workflow_id ON dbos.workflow_status USING btree (parent_workflow_id) WHERE (parent_workflow_id IS NOT NULL);
CREATE INDEX idx_workflow_status_partition_dequeue_v3 ON dbos.workflow_status USING btree (queue_name, status, queue_partition_key, priority, created_at, workflow_uuid) INCLUDE (application_name) WHERE ((status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text])) AND (queue_partition_key IS NOT NULL));
CREATE INDEX idx_workflow_status_pending ON dbos.workflow_status USING btree (created_at) WHERE (status = 'PENDING'::text);
CREATE INDEX idx_workflow_status_rate_limited ON dbos.workflow_status USING btree (queue_name, started_at_epoch_ms) WHERE (rate_limited = true);
CREATE INDEX idx_workflow_status_schedule_name ON dbos.workflow_status USING btree (schedule_name) WHERE (schedule_name IS NOT NULL);
CREATE INDEX idx_workflow_status_started_at ON dbos.workflow_status USING btree (started_at_epoch_ms) WHERE (started_at_epoch_ms IS NOT NULL);
CREATE INDEX idx_workflow_status_suspended ON dbos.workflow_status USING btree (delay_until_epoch_ms) WHERE (status = 'SUSPENDED'::text);
CREATE INDEX idx_workflow_topic ON dbos.notifications USING btree (destination_uuid, topic);
CREATE UNIQUE INDEX uq_application_versions_owner_version ON dbos.application_versions USING btree (application_name, version_name) WHERE (application_name IS NOT NULL);
CREATE UNIQUE INDEX uq_application_versions_unclaimed_version ON dbos.application_versions USING btree (version_name) WHERE (application_name IS NULL);
CREATE UNIQUE INDEX uq_workflow_status_dedup_id ON dbos.workflow_status USING btree (queue_name, deduplication_id) WHERE (deduplication_id IS NOT NULL);
CREATE INDEX workflow_status_created_at_index ON dbos.workflow_status USING btree (created_at);
CREATE UNIQUE INDEX audit_by_subject ON public.audit USING btree (repository, number, kind, subject);
CREATE INDEX inbox_by_key ON public.inbox USING btree (key) WHERE (done_at IS NULL);
CREATE INDEX inbox_by_turn ON public.inbox USING btree (installation, queued, priority, seq) WHERE (done_at IS NULL);
CREATE INDEX pulls_by_head ON public.pulls USING btree (repository, head);
CREATE INDEX pulls_by_state ON public.pulls USING btree (repository, open);
CREATE TRIGGER dbos_notifications_trigger AFTER INSERT ON dbos.notifications FOR EACH ROW EXECUTE FUNCTION dbos.notifications_function();
ALTER TABLE ONLY dbos.notifications
    ADD CONSTRAINT notifications_destination_uuid_fkey FOREIGN KEY (destination_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.streams
    ADD CONSTRAINT streams_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.workflow_events_history
    ADD CONSTRAINT workflow_events_history_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.workflow_events
    ADD CONSTRAINT workflow_events_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
