//! The service that a fleet is to give.

use serde::{Deserialize, Serialize};

use crate::service::OrderTimes;
use crate::words::{percent, time};

/// A share of the orders that must be on time.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// From 0 to 1. With endless orders, it is the share of the most that the site can do.
    pub share: f64,
    /// How long an order may take from its release, whatever its due time.
    pub within_s: Option<f64>,
}

impl Default for Target {
    fn default() -> Self {
        Self { share: 0.95, within_s: None }
    }
}

impl Target {
    /// How long an order with no due time may take, unless the target says.
    pub const USUAL_WITHIN: f64 = 600.0;

    /// The time by which an order must be finished to be on time.
    pub fn deadline(&self, release: f64, due: Option<f64>) -> f64 {
        let stated = self.within_s.map(|within| release + within);
        stated.or(due).unwrap_or(release + Self::USUAL_WITHIN)
    }

    /// How many of so many `orders` may be late.
    pub fn allowance(&self, orders: u64) -> u64 {
        ((1.0 - self.share) * orders as f64 + 1e-6) as u64
    }

    /// Whether more of a whole list of `orders` are late by `now` than may be.
    pub fn is_lost(&self, orders: &[OrderTimes], now: f64) -> bool {
        let is_late = |order: &&OrderTimes| {
            self.deadline(order.release, order.due) < now && !order.is_on_time(self)
        };
        orders.iter().filter(is_late).count() as u64 > self.allowance(orders.len() as u64)
    }

    /// What on time means, for `orders` of which `with_due` have a due time.
    pub fn on_time_means(&self, orders: u64, with_due: u64) -> String {
        let within = time(self.within_s.unwrap_or(Self::USUAL_WITHIN));
        if self.within_s.is_some() || with_due == 0 {
            format!("within {within} of their release")
        } else if with_due == orders {
            "by their due times".to_owned()
        } else {
            format!("by their due times, or within {within} if they have none")
        }
    }

    /// The whole target in words.
    pub fn words(&self, orders: u64, with_due: u64) -> String {
        format!("{} of orders {}", percent(self.share), self.on_time_means(orders, with_due))
    }
}
