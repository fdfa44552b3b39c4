//! Modules' tables, and their migrations. Each module counts its own versions.

use std::collections::BTreeMap;

use futures_util::TryStreamExt;

use super::{Connection, Problem};
use crate::rows::{Cell, Column, Kind};
use crate::store::{Table, Value};

/// A row for each migration of a module that has run. Every release reads it, so its form never changes.
pub(super) const MODULE_VERSIONS: &Table = &Table {
    number: usize::MAX,
    name: "throng_modules",
    columns: &[
        Column { name: "module", kind: Kind::Text, is_nullable: false },
        Column { name: "version", kind: Kind::Integer, is_nullable: false },
    ],
    key_columns: 2,
    indexes: &[],
};

pub(super) const CREATE_MODULE_VERSIONS: &str = "CREATE TABLE throng_modules (
    module TEXT NOT NULL,
    version BIGINT NOT NULL,
    PRIMARY KEY (module, version)
)";

impl Connection {
    /// How many migrations of each module have run, also of those that this binary lacks.
    pub(super) async fn module_versions(&mut self) -> Result<BTreeMap<String, usize>, Problem> {
        let mut versions = BTreeMap::new();
        for row in self.scan(MODULE_VERSIONS).try_collect::<Vec<_>>().await? {
            *versions.entry(String::from_value(&row[0]).unwrap_or_default()).or_default() += 1;
        }
        Ok(versions)
    }

    /// Runs those that are due, within the caller's transaction.
    pub(super) async fn apply_modules(&mut self) -> Result<(), Problem> {
        let versions = self.module_versions().await?;
        for module in self.modules.clone().iter() {
            let done = versions.get(module.name).copied().unwrap_or(0);
            let blame = |cause| Problem::Module(module.name, cause);
            for (migration, version) in module.migrations.iter().zip(1i64..).skip(done) {
                let ran = self.run(self.choose(migration.sqlite, migration.postgres)).await;
                ran.map_err(|problem| {
                    blame(format!("its migration {version} has failed: {problem}"))
                })?;
                let row = vec![Value::Text(module.name.into()), version.into_value()];
                self.insert(MODULE_VERSIONS, vec![row]).await?;
            }
            let columns = self.columns().await?;
            for table in module.tables {
                let mut names =
                    table.columns.iter().map(|it| format!("{}.{}", table.name, it.name));
                if let Some(name) = names.find(|name| !columns.contains(name)) {
                    return Err(blame(format!("its migrations do not make {name}")));
                }
            }
        }
        Ok(())
    }

    /// The tables of the modules that have been migrated here. It fails if one is part of the way.
    pub(super) async fn module_tables(&mut self) -> Result<Vec<&'static Table>, Problem> {
        let (versions, mut tables) = (self.module_versions().await?, Vec::new());
        for module in self.modules.iter() {
            match versions.get(module.name) {
                Some(&done) if done < module.migrations.len() => {
                    return Err(Problem::ModuleOutdated(module.name));
                }
                Some(_) => tables.extend(module.tables),
                None => {}
            }
        }
        Ok(tables)
    }
}
