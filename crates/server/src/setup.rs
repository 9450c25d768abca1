//! What a server is started with: its site, and which vehicles it commands.

use std::sync::Arc;

use gridtick_core::layout::{BlockKind, Layout, Vehicle, distance};
use gridtick_core::{Error, Result, message};
use gridtick_roadmap::Roadmap;

use crate::vda::profile::Profile;

/// The maker of our own vehicles.
pub(crate) const OUR_MAKER: &str = "gridtick";
/// In metres. The most by which the points that we send cut a curve.
pub(crate) const SAG: f64 = 0.005;
/// In metres a second, through a door that we cannot see to be open.
const DOOR_SPEED: f64 = 0.5;

/// A site and its fleet.
#[derive(Debug, Clone)]
pub struct Setup {
    pub(crate) roadmap: Arc<Roadmap>,
    /// The kinds of vehicle as they were given. Those of the roadmap have wider margins.
    pub(crate) vehicles: Vec<Vehicle>,
    fleet: Vec<(Pattern, usize)>,
    profiles: Vec<(Pattern, Arc<Profile>)>,
    /// The lifts, and other rides, that no vehicle is sent into.
    pub(crate) lifts: Vec<String>,
    pub(crate) seed: u64,
    pub(crate) is_simulated: bool,
}

/// What decides how a vehicle of the fleet is planned for and spoken to.
#[derive(Debug, Clone)]
pub(crate) struct Member {
    pub kind: usize,
    pub profile: Arc<Profile>,
}

/// A name, in which `*` stands for any letters.
#[derive(Debug, Clone)]
struct Pattern(String);

impl Pattern {
    fn new(text: &str) -> Result<Self> {
        match text.split_once('/') {
            Some((maker, serial))
                if !maker.is_empty() && !serial.is_empty() && !serial.contains('/') =>
            {
                Ok(Self(text.into()))
            }
            _ => {
                Err(Error::new(format!("expected MAKER/SERIAL, such as `acme/*`, found `{text}`")))
            }
        }
    }

    fn matches(&self, name: &str) -> bool {
        let mut parts = self.0.split('*');
        let Some(mut rest) = name.strip_prefix(parts.next().unwrap_or_default()) else {
            return false;
        };
        let Some(last) = parts.next_back() else { return rest.is_empty() };
        for part in parts {
            let Some((_, after)) = rest.split_once(part) else { return false };
            rest = after;
        }
        rest.ends_with(last)
    }
}

impl Setup {
    /// For real vehicles. Each of `fleet` is `MAKER/SERIAL`, with `*` for any letters, and with `=KIND`
    /// after it if there are several kinds. Each of `profiles` has such a pattern. The first match counts.
    ///
    /// # Errors
    /// If a pattern is faulty or names no kind, or the vehicles cannot use the layout.
    pub fn new(
        mut layout: Layout,
        vehicles: Vec<Vehicle>,
        fleet: &[String],
        profiles: Vec<(String, Profile)>,
    ) -> Result<Self> {
        let read = |entry: &String| {
            member_of(entry, &vehicles).map_err(|error| error.about(message!([fleet])))
        };
        let fleet: Vec<_> = fleet.iter().map(read).collect::<Result<_>>()?;
        // A vehicle's own sensors are all that stops it at a door that stays shut.
        let doors = layout.blocks.iter().filter(|block| block.kind == BlockKind::Door);
        for &edge in doors.flat_map(|door| &door.edges) {
            if let Some(edge) = layout.edges.get_mut(edge) {
                edge.speed_limit =
                    Some(edge.speed_limit.map_or(DOOR_SPEED, |limit| limit.min(DOOR_SPEED)));
            }
        }
        Self::of(layout, vehicles, fleet, profiles)
    }

    /// For our own vehicles, in the process.
    ///
    /// # Errors
    /// If they cannot use the layout.
    pub fn simulated(layout: Layout, vehicles: Vec<Vehicle>) -> Result<Self> {
        let fleet = (0..vehicles.len())
            .map(|kind| (Pattern(format!("{OUR_MAKER}/{}*", letter(kind))), kind))
            .collect();
        let setup = Self::of(layout, vehicles, fleet, vec![("*/*".into(), Profile::simulated())])?;
        Ok(Self { is_simulated: true, ..setup })
    }

    /// Sets the seed of the controller, and of the simulation.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The site as the controller has it.
    pub fn roadmap(&self) -> &Arc<Roadmap> {
        &self.roadmap
    }

    fn of(
        mut layout: Layout,
        vehicles: Vec<Vehicle>,
        fleet: Vec<(Pattern, usize)>,
        profiles: Vec<(String, Profile)>,
    ) -> Result<Self> {
        layout.check()?;
        let lifts = remove_lifts(&mut layout);
        let read = |(pattern, profile): (String, Profile)| {
            Ok((
                Pattern::new(&pattern).map_err(|error| error.about(message!([profile])))?,
                Arc::new(profile),
            ))
        };
        let mut profiles: Vec<_> = profiles.into_iter().map(read).collect::<Result<_>>()?;
        if profiles.iter().all(|(pattern, _)| pattern.0 != "*/*") {
            profiles.push((Pattern("*/*".into()), Arc::default()));
        }
        // A vehicle reports a node from anywhere in its circle, and we then free what lies behind.
        let deviation = profiles.iter().map(|(_, profile)| profile.deviation).fold(0.0, f64::max);
        let sag = if layout.edges.iter().all(|edge| edge.via.is_empty()) { 0.0 } else { SAG };
        let widen =
            |kind: &Vehicle| Vehicle { margin: kind.margin + deviation + sag, ..kind.clone() };
        let roadmap = Arc::new(Roadmap::new(layout, vehicles.iter().map(widen).collect())?);
        Ok(Self { roadmap, vehicles, fleet, profiles, lifts, seed: 0, is_simulated: false })
    }

    pub(crate) fn layout(&self) -> &Layout {
        self.roadmap.layout()
    }

    /// How the vehicle of this name is commanded, if it is.
    pub(crate) fn member(&self, name: &str) -> Option<Member> {
        let &(_, kind) = self.fleet.iter().find(|(pattern, _)| pattern.matches(name))?;
        let (_, profile) = self.profiles.iter().find(|(pattern, _)| pattern.matches(name))?;
        Some(Member { kind, profile: Arc::clone(profile) })
    }

    /// The level that a vehicle calls `map`. A site of one level is that level by any name.
    pub(crate) fn level(&self, map: &str) -> Option<usize> {
        match &self.layout().levels[..] {
            [_] => Some(0),
            levels => levels.iter().position(|level| level.name == map),
        }
    }
}

/// What the serial numbers of our own vehicles of a kind begin with.
pub(crate) fn letter(kind: usize) -> char {
    char::from(b'a' + kind as u8)
}

fn member_of(entry: &str, vehicles: &[Vehicle]) -> Result<(Pattern, usize)> {
    let (pattern, kind) = match entry.split_once('=') {
        Some((pattern, name)) => (pattern, vehicles.iter().position(|kind| kind.name == name)),
        None => (entry, (vehicles.len() == 1).then_some(0)),
    };
    let kinds: Vec<_> = vehicles.iter().map(|kind| kind.name.as_str()).collect();
    let unknown = || {
        Error::new(format!("`{entry}` names no kind of vehicle"))
            .with_help(format!("write `{pattern}=KIND`, with one of: {}", kinds.join(", ")))
    };
    Ok((Pattern::new(pattern)?, kind.ok_or_else(unknown)?))
}

/// Takes out each edge that carries a vehicle or enters a lift, and names what it took. Nothing here
/// can call a lift, and no sensor stops a vehicle at an empty shaft.
fn remove_lifts(layout: &mut Layout) -> Vec<String> {
    let mut is_kept = vec![true; layout.edges.len()];
    let mut is_cabin = vec![false; layout.nodes.len()];
    let mut names = Vec::new();
    for lift in layout.blocks.iter().filter(|block| block.kind == BlockKind::Lift) {
        names.push(lift.name.clone());
        for &node in &lift.nodes {
            is_cabin[node] = true;
        }
        for &edge in &lift.edges {
            is_kept[edge] = false;
        }
    }
    for (edge, is_kept) in layout.edges.iter().zip(&mut is_kept) {
        let [from, to] = [edge.from, edge.to].map(|node| &layout.nodes[node]);
        *is_kept &= !is_cabin[edge.from] && !is_cabin[edge.to];
        let is_carried =
            edge.is_ride && distance(from.position, to.position) > Layout::SHORTEST_EDGE;
        if *is_kept && (is_carried || from.level != to.level) {
            *is_kept = false;
            names.push(edge.id.clone());
        }
    }
    let places: Vec<_> = is_kept
        .iter()
        .scan(0, |next, &is_kept| Some(is_kept.then(|| std::mem::replace(next, *next + 1))))
        .collect();
    for block in &mut layout.blocks {
        block.edges = block.edges.iter().filter_map(|&edge| places[edge]).collect();
    }
    let mut kept = is_kept.into_iter();
    layout.edges.retain(|_| kept.next() == Some(true));
    names
}
