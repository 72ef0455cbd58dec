CREATE TABLE public.skillglue_answers (
    number bigint NOT NULL,
    learner text NOT NULL,
    event_id text NOT NULL,
    skill text NOT NULL,
    correct boolean NOT NULL,
    item text NOT NULL,
    seconds double precision NOT NULL
);
CREATE SEQUENCE public.skillglue_answers_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.skillglue_answers_number_seq OWNED BY public.skillglue_answers.number;
CREATE TABLE public.skillglue_credentials (
    name text NOT NULL,
    digest text NOT NULL,
    kind text NOT NULL,
    read_only boolean NOT NULL,
    created double precision NOT NULL,
    expires double precision
);
CREATE TABLE public.skillglue_edits (
    key text NOT NULL,
    revision bigint NOT NULL,
    edit text NOT NULL
);
CREATE TABLE public.skillglue_neighbours (
    source text NOT NULL,
    path text NOT NULL,
    data bytea NOT NULL
);
CREATE TABLE public.skillglue_sources (
    name text NOT NULL,
    "position" integer NOT NULL,
    origin text NOT NULL,
    data bytea NOT NULL
);
CREATE TABLE public.skillglue_state (
    id text NOT NULL,
    revision bigint NOT NULL,
    sources_revision bigint NOT NULL
);
CREATE TABLE public.skillglue_version (
    version_num character varying(32) NOT NULL
);
ALTER TABLE ONLY public.skillglue_answers ALTER COLUMN number SET DEFAULT nextval('public.skillglue_answers_number_seq'::regclass);
INSERT INTO public.skillglue_answers VALUES (1, 'early', 'e0', '1', true, '', 1000000000);
INSERT INTO public.skillglue_answers VALUES (2, 'early', 'e1', '1', true, '', 1000000001);
INSERT INTO public.skillglue_answers VALUES (3, 'early', 'e2', '1', true, '', 1000000002);
INSERT INTO public.skillglue_answers VALUES (4, 'early', 'e3', '1', true, '', 1000000003);
INSERT INTO public.skillglue_answers VALUES (5, 'ann', 'e0', 'maths:1', true, 'q', 1000000000);
INSERT INTO public.skillglue_answers VALUES (6, 'ann', 'e1', 'maths:1', true, 'q', 1000000001);
INSERT INTO public.skillglue_answers VALUES (7, 'ann', 'e2', 'maths:1', true, 'q', 1000000002);
INSERT INTO public.skillglue_answers VALUES (8, 'ann', 'e3', 'maths:1', true, 'q', 1000000003);
INSERT INTO public.skillglue_answers VALUES (9, 'bob', 'e0', 'art:1', true, 'q', 1000000000);
INSERT INTO public.skillglue_answers VALUES (10, 'bob', 'e1', 'art:1', true, 'q', 1000000001);
INSERT INTO public.skillglue_answers VALUES (11, 'bob', 'e2', 'art:1', true, 'q', 1000000002);
INSERT INTO public.skillglue_answers VALUES (12, 'bob', 'e3', 'art:1', true, 'q', 1000000003);
INSERT INTO public.skillglue_credentials VALUES ('lms', '23c1795e9e48e9e15111e341f350fda4ef52aac428cef6a122c676894b022b3c', 'token', true, 1798903338.4380786, NULL);
INSERT INTO public.skillglue_edits VALUES ('fed6b2cacda10892acb3d826ffc2b6e4fe9d81712de50315f04d2c71867ed35d', 3, '{"id": "spare", "basis": "9220b64f1c8423667203a08ac83b3e4c0824c5a4a894341e9dc12ce161453819", "turn": 1, "object": null}');
INSERT INTO public.skillglue_edits VALUES ('e66b1a0abf84fcfc3d23cb9de188be6fa04b136e995d1ef0969de52ba42e87ed', 3, '{"id": "halves", "basis": "24bdca675353a903618277683b2441569356a3ad243d51c84dac30ab16869bec", "turn": 2, "object": {"title": "Halvs", "requires": [[["3", ""]]], "teaches": [[["maths:1", ""]]], "minutes": 10.0, "metadata": {"description": "", "url": "", "languages": [], "keywords": [], "formats": [], "contributors": [], "difficulty": "", "ages": null, "levels": [], "licences": [], "parts": [], "minutes_incomplete": false, "other": []}}}');
INSERT INTO public.skillglue_edits VALUES ('974ea2db5803ed4f6c03a3e21403eef2341bfccb16eada7bb9994b69152b9fc1', 3, '{"id": "mixing", "basis": "df2ab4e25e00e8de89f7a0702e80a2c5134658d4cb6560dc3f549a6e2af30ac0", "turn": 3, "object": {"title": "Mixing", "requires": [[["art:2", ""]]], "teaches": [[["Colour", ""]]], "minutes": 15.0, "metadata": {"description": "", "url": "", "languages": [], "keywords": [], "formats": [], "contributors": [], "difficulty": "", "ages": null, "levels": [], "licences": [], "parts": [], "minutes_incomplete": false, "other": []}}}');
INSERT INTO public.skillglue_edits VALUES ('c0a7f2fb3edce6b334503bcb25ca560cc40ecb58b0ef3aef2e09921d4d07cc07', 3, '{"id": "own", "basis": "", "turn": 4, "object": {"title": "Own lesson", "requires": [[["maths:2", ""]]], "teaches": [[["Ratios", ""]]], "minutes": 7.5, "metadata": {"description": "Text", "url": "", "languages": [], "keywords": [], "formats": [], "contributors": [["A", "author", false]], "difficulty": "", "ages": [7, null], "levels": [], "licences": [], "parts": [["p", ""]], "minutes_incomplete": false, "other": [["k", "v"]]}}}');
INSERT INTO public.skillglue_edits VALUES ('12ef3e195751f2217ce23dcb6939294bb7ece6f5b74cbb1cbae52d3df026487a', 3, '{"id": "more:halves", "basis": "799ac6b71facdb8aaf22aa9bcde5210a0d81630279f844371f5415c3e7a36621", "turn": 5, "object": {"title": "Half tones, edited", "requires": [[["Colour", ""]]], "teaches": [[["Line", ""]]], "minutes": null, "metadata": {"description": "", "url": "", "languages": [], "keywords": [], "formats": [], "contributors": [], "difficulty": "", "ages": null, "levels": [], "licences": [], "parts": [], "minutes_incomplete": false, "other": []}}}');
INSERT INTO public.skillglue_edits VALUES ('37a297ecfb35935822a15b288aadae25678b20958d929e9c7df8e7a39c3453ea', 4, '{"id": "brief", "basis": "", "turn": 6, "object": null}');
INSERT INTO public.skillglue_sources VALUES ('maths.csv', 0, '', '\x69642c6c6162656c2c706172656e740a312c4672616374696f6e732c0a322c446563696d616c732c0a332c526174696f732c0a');
INSERT INTO public.skillglue_sources VALUES ('art.csv', 1, '', '\x69642c6c6162656c2c706172656e740a312c436f6c6f75722c0a322c4c696e652c0a');
INSERT INTO public.skillglue_sources VALUES ('units.csv', 2, '', '\x69642c7469746c652c72657175697265732c746561636865732c6d696e757465730a68616c7665732c48616c76732c2c4672616374696f6e732c31300a74656e7468732c54656e7468732c4672616374696f6e732c446563696d616c732c32300a73706172652c53706172652c2c446563696d616c732c350a6d6978696e672c4d6978696e67207061696e742c2c436f6c6f75722c31350a');
INSERT INTO public.skillglue_sources VALUES ('more.csv', 3, '', '\x69642c7469746c652c72657175697265732c746561636865730a68616c7665732c48616c6620746f6e65732c436f6c6f75722c4c696e650a');
INSERT INTO public.skillglue_state VALUES ('1ca794a7bef9b62a', 5, 5);
INSERT INTO public.skillglue_version VALUES ('1');
SELECT pg_catalog.setval('public.skillglue_answers_number_seq', 12, true);
ALTER TABLE ONLY public.skillglue_answers
    ADD CONSTRAINT skillglue_answers_once UNIQUE (learner, event_id);
ALTER TABLE ONLY public.skillglue_answers
    ADD CONSTRAINT skillglue_answers_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.skillglue_credentials
    ADD CONSTRAINT skillglue_credentials_digest_key UNIQUE (digest);
ALTER TABLE ONLY public.skillglue_credentials
    ADD CONSTRAINT skillglue_credentials_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.skillglue_edits
    ADD CONSTRAINT skillglue_edits_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.skillglue_neighbours
    ADD CONSTRAINT skillglue_neighbours_pkey PRIMARY KEY (source, path);
ALTER TABLE ONLY public.skillglue_sources
    ADD CONSTRAINT skillglue_sources_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.skillglue_state
    ADD CONSTRAINT skillglue_state_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.skillglue_version
    ADD CONSTRAINT skillglue_version_pkc PRIMARY KEY (version_num);
CREATE INDEX ix_skillglue_edits_revision ON public.skillglue_edits USING btree (revision);
