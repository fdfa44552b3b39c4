CREATE TABLE scripts_variables (
    name TEXT NOT NULL PRIMARY KEY,
    realm INTEGER NOT NULL,
    json TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX scripts_variables_by_realm ON scripts_variables (realm);
