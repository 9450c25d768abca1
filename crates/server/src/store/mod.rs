//! The store: one `SQLite` file. All that changes between two commits is one transaction, so what it holds
//! is always a moment at which no two vehicles' bases overlapped.

pub(crate) mod folder;
pub(crate) mod history;

use std::path::Path;

use gridtick_core::{Error, ErrorKind, Result, message};
use rusqlite::types::{FromSql, ToSql};
use rusqlite::{Connection, OptionalExtension, Params, params};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::master::orders::Order;
use crate::master::{Master, Stored};
use crate::vda::timestamp;
use crate::{Note, Setup};

const VERSION: i64 = 1;
/// `GTCK`, which marks the file as ours.
const APPLICATION: i64 = 0x4754_434B;
/// The most rows of a table that one pruning deletes, so that it holds up nothing.
const PRUNED_AT_ONCE: i64 = 2000;

/// How much of the past is kept. Open orders and the vehicles are always kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Retention {
    /// Nothing older is kept.
    pub days: u32,
    /// Past this size, the oldest goes first.
    pub megabytes: u32,
}

impl Default for Retention {
    fn default() -> Self {
        Self { days: 30, megabytes: 2000 }
    }
}

pub(crate) struct Store {
    connection: Connection,
}

pub(crate) fn failed(cause: impl std::error::Error + Send + Sync + 'static) -> Error {
    Error::new(format!("the store cannot be used: {cause}"))
        .with_kind(ErrorKind::Io)
        .with_source(cause)
}

fn json(value: &impl serde::Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(failed)
}

/// The rows of a query for one column of JSON.
fn records<T: DeserializeOwned>(
    connection: &Connection,
    sql: &str,
    values: impl Params,
) -> Result<Vec<T>> {
    let mut query = connection.prepare_cached(sql).map_err(failed)?;
    let rows = query.query_map(values, |row| row.get::<_, String>(0)).map_err(failed)?;
    rows.map(|row| serde_json::from_str(&row.map_err(failed)?).map_err(failed)).collect()
}

impl Store {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        Connection::open(path)
            .map_err(failed)
            .and_then(Self::of)
            .map_err(|error| error.in_file(path.display()))
    }

    pub(crate) fn in_memory() -> Result<Self> {
        Self::of(Connection::open_in_memory().map_err(failed)?)
    }

    pub(crate) fn of(connection: Connection) -> Result<Self> {
        let store = Self { connection };
        store.connection.set_prepared_statement_cache_capacity(64);
        let number = |sql| store.value::<i64>(sql, []).map(Option::unwrap_or_default);
        match [
            number("PRAGMA application_id")?,
            number("PRAGMA user_version")?,
            number("SELECT count(*) FROM sqlite_schema")?,
        ] {
            [APPLICATION, VERSION, _] => {}
            [APPLICATION, version, _] => {
                let cause = format!(
                    "the store has version {version}, and this gridtick knows only version {VERSION}"
                );
                return Err(
                    Error::new(cause).with_help("use the gridtick that made it, or a later one")
                );
            }
            [0, 0, 0] => {
                let schema = include_str!("schema.sql");
                store.batch(&format!("BEGIN; {schema} PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {VERSION}; COMMIT;"))?;
            }
            _ => {
                return Err(Error::new("this database is not gridtick's")
                    .with_help(message!("give " [state] " a folder of its own")));
            }
        }
        // With FULL, a commit outlasts a loss of power.
        store.batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16000000;")?;
        Ok(store)
    }

    fn batch(&self, sql: &str) -> Result<()> {
        self.connection.execute_batch(sql).map_err(failed)
    }

    fn value<T: FromSql>(&self, sql: &str, values: impl Params) -> Result<Option<T>> {
        let mut query = self.connection.prepare_cached(sql).map_err(failed)?;
        Ok(query
            .query_row(values, |row| row.get::<_, Option<T>>(0))
            .optional()
            .map_err(failed)?
            .flatten())
    }

    /// Runs a statement in the open transaction, and opens one if there is none.
    fn write(&self, sql: &str, values: impl Params) -> Result<usize> {
        let run = |sql, values| self.connection.prepare_cached(sql)?.execute(values);
        if self.connection.is_autocommit() {
            self.batch("BEGIN IMMEDIATE")?;
        }
        run(sql, values).map_err(failed)
    }

    pub(crate) fn commit(&self) -> Result<()> {
        if self.connection.is_autocommit() { Ok(()) } else { self.batch("COMMIT") }
    }

    /// Drops what is not committed, as a crash does.
    pub(crate) fn roll_back(&self) -> Result<()> {
        if self.connection.is_autocommit() { Ok(()) } else { self.batch("ROLLBACK") }
    }

    fn setting<T: FromSql>(&self, key: &str) -> Result<Option<T>> {
        self.value("SELECT value FROM settings WHERE key = ?", [key])
    }

    fn set(&self, key: &str, value: impl ToSql) -> Result<()> {
        self.write("INSERT INTO settings VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE value <> ?2", params![key, value]).map(drop)
    }

    /// Reads what a master control starts from, and notes the site that it starts on.
    pub(crate) fn load(&self, setup: &Setup, now: f64) -> Result<Stored> {
        if self.setting("is_simulated")?.is_some_and(|was: bool| was != setup.is_simulated) {
            let kind = if setup.is_simulated { "real" } else { "simulated" };
            return Err(Error::new(format!("the store is of {kind} vehicles"))
                .with_help(message!("give " [state] " another folder")));
        }
        self.set("is_simulated", setup.is_simulated)?;
        let site = json(&(setup.layout(), &setup.vehicles))?;
        let last: Option<String> =
            self.value("SELECT record FROM sites ORDER BY rowid DESC LIMIT 1", [])?;
        let has_site_changed = last.as_ref() != Some(&site);
        if has_site_changed {
            self.write("INSERT INTO sites VALUES (?, ?)", params![now, site])?;
        }
        let number = |key| self.setting::<i64>(key).map(|value| value.unwrap_or_default() as u64);
        Ok(Stored {
            vehicles: records(&self.connection, "SELECT record FROM vehicles ORDER BY name", [])?,
            orders: records(
                &self.connection,
                "SELECT record FROM orders WHERE ended IS NULL ORDER BY number",
                [],
            )?,
            closed: records(
                &self.connection,
                "SELECT json_quote(edge) FROM closures WHERE until IS NULL",
                [],
            )?,
            last_order: number("last_order")?,
            is_paused: number("is_paused")? != 0,
            serial: number("serial")?,
            has_site_changed,
        })
    }

    /// Writes the orders that have changed, so that they can be read back before the commit.
    pub(crate) fn write_orders(&self, master: &mut Master) -> Result<()> {
        for order in std::mem::take(&mut master.outbox.orders).into_values() {
            let (number, stage) = (order.number as i64, serde_json::json!(order.stage));
            let values = params![
                number,
                order.name,
                stage.as_str(),
                order.taken,
                order.ended,
                json(&order)?
            ];
            self.write("INSERT OR REPLACE INTO orders VALUES (?, ?, ?, ?, ?, ?)", values)?;
        }
        Ok(())
    }

    /// Writes all that has changed but the packets, and returns the notes with their ids.
    pub(crate) fn write_all(&self, master: &mut Master) -> Result<Vec<(u64, Note)>> {
        self.write_orders(master)?;
        for name in std::mem::take(&mut master.outbox.forgotten) {
            self.write("DELETE FROM vehicles WHERE name = ?", [name])?;
        }
        for (name, record) in master.take_changed() {
            self.write(
                "INSERT INTO vehicles VALUES (?1, ?2) ON CONFLICT DO UPDATE SET record = ?2",
                [name, &json(record)?],
            )?;
        }
        for (edge, is_closed, time) in std::mem::take(&mut master.outbox.lanes) {
            let open = "UPDATE closures SET until = ?2 WHERE edge = ?1 AND until IS NULL";
            self.write(
                if is_closed { "INSERT INTO closures VALUES (?1, ?2, NULL)" } else { open },
                params![edge, time],
            )?;
        }
        for traced in std::mem::take(&mut master.outbox.spans) {
            self.write_span(&traced)?;
        }
        let mut notes = Vec::new();
        for note in std::mem::take(&mut master.outbox.notes) {
            self.write(
                "INSERT INTO events (time, record) VALUES (?, ?)",
                params![note.time, json(&note)?],
            )?;
            notes.push((self.connection.last_insert_rowid() as u64, note));
        }
        if !self.connection.is_autocommit() {
            self.set("serial", master.serial as i64)?;
            self.set("last_order", master.last_order() as i64)?;
            self.set("is_paused", master.is_paused)?;
        }
        Ok(notes)
    }

    pub(crate) fn order(&self, name: &str) -> Result<Option<Order>> {
        Ok(records(&self.connection, "SELECT record FROM orders WHERE name = ?", [name])?.pop())
    }

    /// The newest orders whose numbers are below `before`.
    pub(crate) fn orders(
        &self,
        state: Option<&str>,
        before: Option<u64>,
        limit: usize,
    ) -> Result<Vec<Order>> {
        let filter = if state.is_some() { "state = ?1" } else { "?1 IS NULL" };
        let sql = format!(
            "SELECT record FROM orders WHERE {filter} AND number < ?2 ORDER BY number DESC LIMIT ?3"
        );
        records(
            &self.connection,
            &sql,
            params![state, before.map_or(i64::MAX, |number| number as i64), limit as i64],
        )
    }

    /// At most 200 events after this one, or with none the latest 50.
    pub(crate) fn events(&self, after: Option<u64>) -> Result<Vec<Value>> {
        let after = match after {
            Some(after) => i64::try_from(after).unwrap_or(i64::MAX),
            None => self.value::<i64>("SELECT max(id) FROM events", [])?.unwrap_or_default() - 50,
        };
        let sql = "SELECT json_insert(record, '$.id', id, '$.time', round(time, 3)) FROM events WHERE id > ? ORDER BY id LIMIT 200";
        let mut events: Vec<Value> = records(&self.connection, sql, [after])?;
        for event in &mut events {
            event["time"] = timestamp(event["time"].as_f64().unwrap_or_default()).into();
        }
        Ok(events)
    }

    /// The bytes that are in use. Freed pages are used again, so the file stops growing with this.
    pub(crate) fn bytes(&self) -> Result<i64> {
        let sql = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        Ok(self.value(sql, [])?.unwrap_or_default())
    }

    /// Deletes a part of what is past `retention`. Call it every second or so.
    pub(crate) fn prune(&self, retention: Retention, now: f64) -> Result<()> {
        const EVENTS: &str = "DELETE FROM events WHERE id IN (SELECT id FROM (SELECT id, time FROM events ORDER BY id LIMIT ?2) WHERE time < ?1)";
        const SPANS: &str = "DELETE FROM spans WHERE rowid IN (SELECT rowid FROM spans WHERE until < ?1 ORDER BY until LIMIT ?2)";
        const ORDERS: &str = "DELETE FROM orders WHERE number IN (SELECT number FROM orders WHERE ended < ?1 ORDER BY ended LIMIT ?2)";
        let (oldest, most) = (
            now - f64::from(retention.days) * 86_400.0,
            i64::from(retention.megabytes) * 1_000_000,
        );
        let firsts = [
            "SELECT min(until) FROM spans",
            "SELECT time FROM events ORDER BY id LIMIT 1",
            "SELECT min(ended) FROM orders",
        ];
        for (delete, first) in [SPANS, EVENTS, ORDERS].into_iter().zip(firsts) {
            if self.value::<f64>(first, [])?.is_some_and(|time| time < oldest) {
                self.write(delete, params![oldest, PRUNED_AT_ONCE])?;
            }
        }
        // Ended orders go last, since they keep a repeated request from being done again.
        for delete in [SPANS, EVENTS, ORDERS] {
            if self.bytes()? <= most
                || self.write(delete, params![now, PRUNED_AT_ONCE])? as i64 == PRUNED_AT_ONCE
            {
                break;
            }
        }
        if self
            .value::<f64>("SELECT min(until) FROM closures", [])?
            .is_some_and(|time| time < oldest)
        {
            self.write("DELETE FROM closures WHERE until < ?", [oldest])?;
        }
        if let Some(site) = self.value::<i64>("SELECT max(rowid) FROM sites WHERE since < ?1 AND rowid > (SELECT min(rowid) FROM sites)", [oldest])? {
            self.write("DELETE FROM sites WHERE rowid < ?", [site])?;
        }
        Ok(())
    }
}
