//! Longitude and latitude as metres, by the transverse Mercator projection in Krüger's series
//! (Karney, "Transverse Mercator with an accuracy of a few nanometers", 2011).

use crate::layout::plane::Point;

/// WGS 84's equatorial radius, and its third flattening.
const RADIUS: f64 = 6_378_137.0;
const N: f64 = 1.0 / (2.0 * 298.257_223_563 - 1.0);

#[derive(Clone, Copy)]
pub(super) struct Projection {
    /// Its longitude and latitude, in degrees.
    origin: Point,
    scale: f64,
    /// The origin's x and y.
    shift: Point,
}

impl Projection {
    /// Singapore's SVY21 or a zone of UTM, less an `offset`.
    pub(super) fn named(crs: &str, offset: Point) -> Option<Self> {
        let code: u32 = crs.to_uppercase().strip_prefix("EPSG:")?.parse().ok()?;
        let zone = [f64::from(code % 100) * 6.0 - 183.0, 0.0];
        let (origin, scale, [x, y]) = match code {
            3414 => ([103.0 + 50.0 / 60.0, 1.0 + 22.0 / 60.0], 1.0, [28_001.642, 38_744.572]),
            32601..=32660 => (zone, 0.9996, [500_000.0, 0.0]),
            32701..=32760 => (zone, 0.9996, [500_000.0, 10_000_000.0]),
            _ => return None,
        };
        Some(Self { origin, scale, shift: [x - offset[0], y - offset[1]] })
    }

    pub(super) fn about(origin: Point) -> Self {
        Self { origin, scale: 1.0, shift: [0.0; 2] }
    }

    pub(super) fn metres(self, [longitude, latitude]: Point) -> Point {
        let [east, north] = from_equator(longitude - self.origin[0], latitude);
        let north = north - from_equator(0.0, self.origin[1])[1];
        [self.shift[0] + self.scale * east, self.shift[1] + self.scale * north]
    }
}

/// The metres east of the central meridian, and north of the equator.
fn from_equator(longitude: f64, latitude: f64) -> Point {
    let (longitude, sine) = (longitude.to_radians(), latitude.to_radians().sin());
    let eccentricity = 2.0 * N.sqrt() / (1.0 + N);
    let conformal = (sine.atanh() - eccentricity * (eccentricity * sine).atanh()).sinh();
    let xi = conformal.atan2(longitude.cos());
    let eta = (longitude.sin() / conformal.hypot(1.0)).atanh();
    let alphas = [
        (2.0, N / 2.0 - 2.0 * N * N / 3.0 + 5.0 * N.powi(3) / 16.0),
        (4.0, 13.0 * N * N / 48.0 - 3.0 * N.powi(3) / 5.0),
        (6.0, 61.0 * N.powi(3) / 240.0),
    ];
    let sum = alphas.into_iter().fold([eta, xi], |[east, north], (order, alpha)| {
        let (xi, eta) = (order * xi, order * eta);
        [east + alpha * xi.cos() * eta.sinh(), north + alpha * xi.sin() * eta.cosh()]
    });
    sum.map(|part| part * RADIUS / (1.0 + N) * (1.0 + N * N / 4.0 + N.powi(4) / 64.0))
}
