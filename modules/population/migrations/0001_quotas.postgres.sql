CREATE TABLE population_quotas (
    realm BIGINT NOT NULL,
    zone TEXT NOT NULL,
    count BIGINT NOT NULL,
    PRIMARY KEY (realm, zone)
);
