//! A site's stations, orders and one-way aisles, each as a sheet.

mod layout_stations;
mod one_way;
mod orders;
mod place;
mod snap;
mod stations;

pub use self::layout_stations::{StationRow, read_layout_stations, read_map_stations};
pub use self::one_way::{read_aisles, read_one_way};
pub use self::orders::{read_layout_orders, read_orders};
pub use self::stations::read_stations;
use gridtick_core::FileKind;
use rustc_hash::FxHashMap;

use super::Text;
use super::tidy::tidy;
use super::tokens::whole;

/// Which of a site's sheets `text` is, by its header. A workbook is what its first such worksheet is.
pub(super) fn kind(text: &Text) -> Option<FileKind> {
    text.worksheets().find_map(kind_of_one)
}

fn kind_of_one(text: &Text) -> Option<FileKind> {
    // Each needs this many of its columns, and of two that fit as well, the later is taken.
    let kinds = [
        (&orders::ORDERS, 2, FileKind::Orders),
        (&stations::STATIONS, 3, FileKind::Stations),
        (&one_way::ONE_WAY, 4, FileKind::OneWay),
    ];
    let fits = kinds.into_iter().map(|(layout, least, kind)| (layout.fit(text), least, kind));
    fits.filter(|(fit, least, _)| fit >= least).max_by_key(|&(fit, ..)| fit).map(|(.., kind)| kind)
}

/// What a station is known by: a spreadsheet may change its case, or make `7` into `7.0`.
fn station_key(name: &str) -> String {
    whole(name).to_lowercase()
}

/// Finds a layout's stations or nodes by the names that a sheet has for them.
struct Directory {
    exact: FxHashMap<String, usize>,
    /// By [`station_key`]. Where two names have one key, it stands for neither.
    loose: FxHashMap<String, Option<usize>>,
}

impl Directory {
    fn new<'a>(names: impl Iterator<Item = &'a String>) -> Self {
        let (mut exact, mut loose) = (FxHashMap::default(), FxHashMap::default());
        for (index, name) in names.enumerate() {
            exact.insert(name.clone(), index);
            // A sheet is repaired, and a layout is not.
            let key = station_key(&tidy(name.clone()));
            loose.entry(key).and_modify(|twin| *twin = None).or_insert(Some(index));
        }
        Self { exact, loose }
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.exact.get(name).copied().or_else(|| *self.loose.get(&station_key(name))?)
    }
}

/// `seconds` as ticks of `tick` seconds, rounded up unless it is only a hair over.
fn ticks(seconds: f64, tick: f64) -> u64 {
    (seconds / tick - 1e-6).ceil() as u64
}
