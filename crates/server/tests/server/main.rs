//! The server as vehicles, clients and operators meet it.

mod api;
mod desk;
mod faults;
mod messages;
mod site;
mod store;
mod trials;
