//! A module that misbehaves on command, to rehearse what happens then. Only `allow_faults` installs it.

use std::time::Duration;

use serde::Deserialize;
use throng_core::module::codec::play::Denial;
use throng_core::module::codec::wire_structs;
use throng_core::module::*;

const FAULTS: [(&str, &str); 6] = [
    ("panic", "panics on each shard"),
    ("fail", "fails in every tick"),
    ("overrun", "takes five times its default budget in every tick"),
    ("spoil", "has an error in every tick, and in every cast, which it denies"),
    ("recover", "behaves again"),
    ("panic_in_realm", "panics in the realm"),
];

const SPOIL: u8 = 3;

wire_structs! {
    struct Begin = 1 {
        /// Its place in [`FAULTS`].
        fault: u8,
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Config {}

pub(super) struct Drill;

impl Module for Drill {
    const MANIFEST: Manifest =
        Manifest::new("drill", "Misbehaves on command, until it is switched");

    type Config = Config;
    type Local = Option<u8>;

    fn install(_: Config, setup: &mut Setup<'_>) -> Result<Self, SetupError> {
        FAULTS.into_iter().for_each(|(name, usage)| setup.command(name, usage));
        setup.system(f32::MAX);
        setup.listen(&[Hook::Cast]);
        Ok(Self)
    }

    fn run(&self, fault: &mut Option<u8>, region: &mut Region<'_>, _: System) -> Outcome {
        match fault.filter(|_| region.is_main()) {
            Some(0) => panic!("a fault was injected"),
            Some(1) => return Err(Stop::Failed("a fault was injected".into())),
            Some(SPOIL) => spoil(region),
            Some(2) => {
                std::thread::sleep(Duration::from_micros(5 * u64::from(Self::MANIFEST.budget_us)))
            }
            _ => {}
        }
        Ok(())
    }

    fn on_event(&self, fault: &mut Option<u8>, me: &mut Me<'_>, _: &mut Event<'_>) -> Outcome {
        if *fault != Some(SPOIL) {
            return Ok(());
        }
        spoil(me);
        Err(Denial::VETOED.into())
    }

    fn on_news(&self, fault: &mut Option<u8>, _: &mut Region<'_>, news: News<'_>) -> Outcome {
        if let News::Bulletin(bulletin) = news {
            *fault = Some(bulletin.decode::<Begin>()?.fault);
        }
        Ok(())
    }

    fn decide(&self, deal: &mut Deal<'_>, matter: Matter<'_>) -> Outcome {
        if let Matter::Command { name, .. } = matter {
            let fault =
                FAULTS[..5].iter().position(|it| it.0 == name).expect("a fault was injected");
            deal.publish(None, &Begin::new(fault as u8));
        }
        Ok(())
    }
}

fn spoil(scope: &mut Scope<'_>) {
    scope.count_error();
    scope.warn("an event could not be handled");
}
