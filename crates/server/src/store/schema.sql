-- Version 1. Times are Unix seconds, and each `record` is JSON.
CREATE TABLE settings (key TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
CREATE TABLE sites (since REAL NOT NULL, record TEXT NOT NULL);
CREATE TABLE vehicles (name TEXT NOT NULL UNIQUE, record TEXT NOT NULL);
CREATE TABLE orders (
  number INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, state TEXT NOT NULL, taken REAL, ended REAL, record TEXT NOT NULL
);
CREATE INDEX orders_by_state ON orders (state);
CREATE INDEX orders_by_end ON orders (ended);
CREATE TABLE events (id INTEGER PRIMARY KEY AUTOINCREMENT, time REAL NOT NULL, record TEXT NOT NULL);
CREATE TABLE closures (edge TEXT NOT NULL, since REAL NOT NULL, until REAL);
CREATE TABLE spans (
  vehicle TEXT NOT NULL, kind INTEGER NOT NULL, since REAL NOT NULL, until REAL NOT NULL,
  level INTEGER NOT NULL, x REAL NOT NULL, y REAL NOT NULL, yaw REAL NOT NULL, percent INTEGER NOT NULL,
  activity INTEGER NOT NULL, item INTEGER NOT NULL, first REAL NOT NULL, last REAL NOT NULL
);
CREATE INDEX spans_by_end ON spans (until);
