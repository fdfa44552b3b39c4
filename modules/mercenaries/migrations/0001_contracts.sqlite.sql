CREATE TABLE mercenaries_contracts (
    character INTEGER NOT NULL,
    id INTEGER NOT NULL,
    mercenary TEXT NOT NULL,
    paid_until INTEGER NOT NULL,
    PRIMARY KEY (character, id)
) STRICT, WITHOUT ROWID;
