CREATE TABLE scripts_variables (
    name TEXT NOT NULL PRIMARY KEY,
    realm BIGINT NOT NULL,
    json TEXT NOT NULL
);
CREATE INDEX scripts_variables_by_realm ON scripts_variables (realm);
