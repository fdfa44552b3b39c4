//! The target `handshake`.

mod caller;
mod greeting;
mod porter;

use throng_netio::{ConnectToken, Connection, Dialer, Host, Path, SendBatch, Settings};

use self::caller::Caller;
use self::porter::Porter;
use crate::admission::{self, claims, client_path, dial, server_path, token};
use crate::script::Script;

const PLAYERS: usize = 4;

/// Carries datagrams between dialers and a gate: late, twice, altered, or from another address.
pub fn handshake(input: &[u8]) {
    let script = &mut Script::new(input);
    let (host, mut now_us) = (Host::new(Settings::default()), 0);
    let mut porter = Porter::new(script);
    let mut caller = Caller::new(token(&porter.claims[0]), 0, 0, u32::MAX);
    // Every datagram so far. Steps count back from the newest.
    let mut wire = vec![Vec::new()];
    while let Some(step) = script.step() {
        let pick =
            |script: &mut Script<'_>| wire[wire.len() - 1 - script.index(wire.len())].clone();
        let mut out = SendBatch::default();
        match step {
            0 => now_us += script.pause_us(),
            1 => caller.flush(now_us, &host, &mut out),
            2 => {
                let (request, path) = (pick(script), client_path(script.u8()));
                porter.receive(now_us, path, &request, script.flag(), &mut out);
            }
            3 => caller.receive(now_us, &pick(script)),
            4 => {
                let player = script.index(PLAYERS);
                let (attempt, build, capabilities) = (script.number(), script.u8(), script.u8());
                let token = token(&porter.claims[player]);
                caller = Caller::new(token, attempt, build, capabilities.into());
            }
            5 => wire.push(greeting::altered(pick(script), script, caller.proof_key)),
            6 => wire.push(script.bytes().into()),
            7 => {
                if let Some(token) = read_token(script.bytes()) {
                    caller = Caller::new(token, 0, 0, 0);
                }
            }
            8 => caller.dialer.abandon(),
            // Long enough for the gate to forget a spent token.
            9 => now_us += u64::from(script.u8()) * 2_000_000,
            _ => {}
        }
        wire.extend(out.datagrams().iter().map(|datagram| datagram.bytes().to_vec()));
    }
    admit_a_newcomer(now_us + 10_000_000, porter, host);
}

fn read_token(bytes: &[u8]) -> Option<ConnectToken> {
    let token = ConnectToken::from_bytes(bytes).ok()?;
    assert_eq!(ConnectToken::from_bytes(&token.to_bytes()).as_ref(), Ok(&token));
    Some(token)
}

fn admit_a_newcomer(now_us: u64, Porter { mut gate, .. }: Porter, mut host: Host) {
    gate.set_unix_time(admission::unix_s(now_us));
    let dialer = Dialer::new(token(&claims(now_us, PLAYERS as u8)), server_path(), 1, u32::MAX, 0);
    let mut server = None;
    let mut client = dial(now_us, dialer, &host, |request, out| {
        server = admission::admit(now_us, &mut gate, request, out);
    });
    let mut server = server.expect("the gate accepted");
    let mut greet = |from: &mut Connection, to: &mut Connection, path: Path| {
        let (mut out, mut heard) = (SendBatch::default(), false);
        from.flush_with(now_us, &mut host, &mut out, 2, |writer| writer.bytes(b"hi"));
        let datagram = out.datagrams_mut()[0].bytes_mut();
        let verdict = to.receive(now_us, &mut host, path, datagram, |_, it, _| heard = it == b"hi");
        assert_eq!((verdict, heard), (Ok(()), true));
    };
    greet(&mut client, &mut server, client_path(0));
    greet(&mut server, &mut client, server_path());
}
