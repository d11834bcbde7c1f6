//! `betterstay demo`: synthetic data in a throwaway database, served.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::Result;
use betterstay_core::record::HotelPatch;
use betterstay_import::export::Record;
use betterstay_lab::synth::{PlantedHotel, World, WorldSpec};

use super::{database::Database, serve::ServerArgs};
use crate::{ingest::bulk, maintenance};

/// It takes no database settings, so it cannot put invented reviews among real ones.
#[derive(clap::Args)]
pub struct DemoArgs {
    /// How many reviews to invent
    #[arg(long, env = "BETTERSTAY_DEMO_REVIEWS", default_value_t = WorldSpec::DEMO.reviews, value_name = "N")]
    reviews: usize,
    #[command(flatten)]
    server: ServerArgs,
}

pub async fn run(args: DemoArgs) -> Result<()> {
    if args.server.keys()?.has_admin() {
        println!("A key is set: the console will ask for it, and the API needs `Authorization: Bearer KEY`.");
    }
    let spec = WorldSpec::with_reviews(args.reviews);
    let spec = WorldSpec { hotels: spec.hotels.max(WorldSpec::DEMO.hotels), ..spec };
    println!(
        "Loading {} synthetic reviews of {} invented hotels into a throwaway database...",
        spec.reviews, spec.hotels
    );
    let database = Database::throwaway().await?;
    let store = &database.store;

    let world = World::new(spec);
    let hotels = world.hotels().iter().map(|hotel| Record::Hotel(HotelPatch::from(hotel.info.clone())));
    let reviews = world.reviews().map(|review| Record::Review(review.into()));
    bulk::load(store, hotels.chain(reviews).map(|record| ((), record)), |(), _| ()).await?;
    maintenance::fold_and_refit(store).await?;
    args.server.serve(async { Ok(database) }, |address| print_invitation(&world, address)).await
}

fn print_invitation(world: &World, mut address: SocketAddr) {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    // A hotel with two flaws, which is easy to beat, and one with a single flaw to compare it with.
    let [hotel, other] = [2, 1].map(|flaws| {
        let fits = |hotel: &&PlantedHotel| hotel.flaws.len() == flaws && hotel.grave_flaw.is_none();
        &world.hotels().iter().find(fits).unwrap_or(&world.hotels()[0]).info.id
    });
    let guest = world.guest(3).id;
    println!(
        "
The console:             http://{address}/
Better than this hotel:  http://{address}/recommend?hotel={hotel}
The same, for a guest:   http://{address}/recommend?hotel={hotel}&user={guest}
Quiet, with breakfast:   http://{address}/recommend?city=Vellamare&topics=noise,breakfast
Pros and cons:           http://{address}/hotels/{hotel}
Two hotels compared:     http://{address}/hotels/{hotel}/compare/{other}
The API's reference:     http://{address}/docs/

Ctrl-C stops the server and deletes the database."
    );
}
