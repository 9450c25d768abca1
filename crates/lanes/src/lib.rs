//! Lanes for a vehicle, laid on a map.
