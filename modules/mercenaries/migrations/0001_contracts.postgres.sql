CREATE TABLE mercenaries_contracts (
    character BIGINT NOT NULL,
    id BIGINT NOT NULL,
    mercenary TEXT NOT NULL,
    paid_until BIGINT NOT NULL,
    PRIMARY KEY (character, id)
);
