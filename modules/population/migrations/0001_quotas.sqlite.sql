CREATE TABLE population_quotas (
    realm INTEGER NOT NULL,
    zone TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (realm, zone)
) STRICT, WITHOUT ROWID;
