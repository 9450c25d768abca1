//! Each file of a site for vehicles in turn, among sound ones. A site that is read must read back
//! from its LIF.
#![no_main]

use gridtick::format::Files;
use gridtick::load::SiteSource;
use gridtick_fuzz::accepted;

const SOUND: [(&str, &str); 4] = [
    ("layout", include_str!("../../tests/data/layouts/route.geojson")),
    ("vehicle", include_str!("../../examples/site/vehicle.yaml")),
    ("stations", "name,x,y\nA,4,0\nB,10,3\n"),
    ("orders", "from,to\nA,B\n"),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let sound = SOUND.iter().fold(Files::new(), |all, &(name, text)| all.with_file(name, text));
    let mut bare = SiteSource::default();
    (bare.layout, bare.vehicle) = (Some("layout".into()), vec!["vehicle".into()]);
    if let Some(site) = accepted(bare.load(&mut sound.clone().with_file("layout", bytes))) {
        let mut lif = Vec::new();
        gridtick_formats::write_lif(&site.layout, &site.vehicles, &mut lif).unwrap();
        let again = bare.load(&mut sound.clone().with_file("layout", lif)).unwrap().layout;
        assert_eq!(
            (again.edges.len(), again.blocks.len()),
            (site.layout.edges.len(), site.layout.blocks.len())
        );
    }
    let mut whole = bare;
    whole.stations = Some("stations".into());
    for (name, _) in &SOUND[1..] {
        let mut files = sound.clone().with_file(name, bytes);
        accepted(whole.load_for_work(Some("orders".as_ref()), &mut files));
    }
});
