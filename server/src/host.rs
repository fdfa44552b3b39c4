//! `throng host`: reads how the machine is set up, and says how to cure what would cost speed.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rustix::process::{Resource, getrlimit};
use serde::Serialize;
use serde_json::json;
use throng_netio::udp::{Backend, bind};

use crate::config::{self, Config};
use crate::cores::parse_list;
use crate::report::{Format, print};
use crate::serve::ADVISED_BUFFER_BYTES;

const LOCKED_BYTES_A_SHARD: u64 = 512 << 10;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The server's config, for its cores and shards
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

#[derive(Debug, Serialize)]
struct Finding {
    check: &'static str,
    found: String,
    /// There is none if all is well.
    cure: Option<String>,
}

/// What is checked: the files under a root, for the cores that shards would run on.
struct Host<'a> {
    root: &'a Path,
    cores: BTreeSet<usize>,
}

pub(crate) fn run(Flags { config, format }: &Flags) -> Result<()> {
    let config = Config::load(config::Flags::of_file(config.clone()))?;
    let cores = crate::setup::chosen_cores(&config)?;
    let shards = config.shards.unwrap_or(cores.len());
    let host = Host { root: Path::new("/"), cores: cores.into_iter().take(shards).collect() };
    let findings =
        Vec::from_iter(host.findings().into_iter().chain([locked_memory(shards), io_uring(&host)]));
    if format.json {
        return format.print(&json!({ "ok": findings.iter().all(|it| it.cure.is_none()), "cores": host.cores, "checks": findings }));
    }
    print(&format!("for {shards} shards on the cores {}", list(&host.cores)))?;
    findings.iter().try_for_each(|Finding { check, found, cure }| match cure {
        None => print(&format!("ok    {check:18}  {found}")),
        Some(cure) => print(&format!("TUNE  {check:18}  {found}\n      {:18}  cure: {cure}", "")),
    })
}

fn list<'a>(numbers: impl IntoIterator<Item = &'a usize>) -> String {
    Vec::from_iter(numbers.into_iter().map(usize::to_string)).join(",")
}

impl Finding {
    fn new(check: &'static str, found: String, is_well: bool, cure: String) -> Self {
        Self { check, found, cure: (!is_well).then_some(cure) }
    }
}

impl Host<'_> {
    fn findings(&self) -> [Finding; 5] {
        [self.governor(), self.isolation(), self.numa(), self.interrupts(), self.socket_buffers()]
    }

    fn read(&self, path: impl AsRef<Path>) -> Option<String> {
        Some(fs::read_to_string(self.root.join(path)).ok()?.trim().into())
    }

    fn cores_in(&self, path: impl AsRef<Path>) -> BTreeSet<usize> {
        parse_list(&self.read(path).unwrap_or_default()).into_iter().collect()
    }

    /// The numbers that follow `prefix` in the names in a folder.
    fn numbered(&self, folder: &str, prefix: &str) -> BTreeSet<usize> {
        let entries = fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten();
        entries
            .filter_map(|it| it.file_name().to_str()?.strip_prefix(prefix)?.parse().ok())
            .collect()
    }

    fn spare_cores(&self) -> BTreeSet<usize> {
        &self.cores_in("sys/devices/system/cpu/online") - &self.cores
    }

    fn governor(&self) -> Finding {
        let read =
            |core| self.read(format!("sys/devices/system/cpu/cpu{core}/cpufreq/scaling_governor"));
        let governors = BTreeSet::from_iter(self.cores.iter().filter_map(read));
        let found = match Vec::from_iter(governors.iter().cloned()).join(", ") {
            none if none.is_empty() => {
                "the kernel does not set the frequency, as in a virtual machine".into()
            }
            names => names,
        };
        let cure = format!("cpupower -c {} frequency-set -g performance", list(&self.cores));
        Finding::new("governor", found, governors.iter().all(|it| it == "performance"), cure)
    }

    fn isolation(&self) -> Finding {
        let (shared, cores) =
            (&self.cores - &self.cores_in("sys/devices/system/cpu/isolated"), list(&self.cores));
        let found = if shared.is_empty() {
            "all are isolated".into()
        } else {
            format!("other tasks may run on {}", list(&shared))
        };
        let cure = if self.spare_cores().is_empty() {
            "leave a core or two out of `cores` in the config, for the kernel and the database, and isolate the rest".into()
        } else {
            format!(
                "boot with isolcpus=managed_irq,domain,{cores} nohz_full={cores}, and set cores = [{cores}] in the config"
            )
        };
        Finding::new("isolated cores", found, shared.is_empty(), cure)
    }

    fn numa(&self) -> Finding {
        let cores_of = |node| self.cores_in(format!("sys/devices/system/node/node{node}/cpulist"));
        let all = self.numbered("sys/devices/system/node", "node");
        let used = Vec::from_iter(
            all.iter().copied().filter(|&node| !cores_of(node).is_disjoint(&self.cores)),
        );
        let cards = fs::read_dir(self.root.join("sys/class/net")).into_iter().flatten().flatten();
        let cards = BTreeSet::from_iter(
            cards.filter_map(|it| self.read(it.path().join("device/numa_node"))?.parse().ok()),
        );
        if all.len() <= 1 {
            return Finding::new("NUMA", "there is one node".into(), true, String::new());
        }
        let best = cards.first().or(used.first()).copied().unwrap_or(0);
        let found = format!(
            "shards are on the nodes {}, and network cards on {}",
            list(&used),
            if cards.is_empty() { "none".into() } else { list(&cards) }
        );
        let is_well = used.len() == 1 && (cards.is_empty() || cards.contains(&used[0]));
        Finding::new(
            "NUMA",
            found,
            is_well,
            format!("choose `cores` among those of node {best}: {}", list(&cores_of(best))),
        )
    }

    fn interrupts(&self) -> Finding {
        let lands_here = |irq: &usize| {
            let file = ["effective_affinity_list", "smp_affinity_list"]
                .map(|it| format!("proc/irq/{irq}/{it}"));
            file.iter()
                .find(|it| self.read(it).is_some())
                .is_some_and(|it| !self.cores_in(it).is_disjoint(&self.cores))
        };
        let (irqs, spare) = (
            Vec::from_iter(self.numbered("proc/irq", "").into_iter().filter(lands_here)),
            list(&self.spare_cores()),
        );
        let cure = if spare.is_empty() {
            "leave a core out of `cores` in the config, to take the interrupts".into()
        } else {
            format!(
                "stop irqbalance, and boot with irqaffinity={spare}; until then, write {spare} to /proc/irq/*/smp_affinity_list"
            )
        };
        Finding::new(
            "interrupt affinity",
            format!("{} interrupts land on the shards' cores", irqs.len()),
            irqs.is_empty(),
            cure,
        )
    }

    fn socket_buffers(&self) -> Finding {
        let [receive, send] = ["rmem_max", "wmem_max"].map(|it| {
            self.read(format!("proc/sys/net/core/{it}"))
                .and_then(|it| it.parse().ok())
                .unwrap_or(0usize)
        });
        let found = format!("rmem_max is {} KiB, and wmem_max {} KiB", receive >> 10, send >> 10);
        let cure = "sysctl net.core.rmem_max=33554432 net.core.wmem_max=33554432, and put both into /etc/sysctl.d/".into();
        Finding::new("socket buffers", found, receive.min(send) >= ADVISED_BUFFER_BYTES, cure)
    }
}

fn locked_memory(shards: usize) -> Finding {
    let (limit, needed) =
        (getrlimit(Resource::Memlock).current, shards as u64 * LOCKED_BYTES_A_SHARD);
    let found = format!(
        "the limit is {}, and the rings need {} KiB",
        limit.map_or("off".into(), |it| format!("{} KiB", it >> 10)),
        needed >> 10
    );
    let cure = "set LimitMEMLOCK=64M in the systemd unit, or run `ulimit -l 65536`".into();
    Finding::new("locked memory", found, limit.is_none_or(|it| it >= needed), cure)
}

fn io_uring(host: &Host<'_>) -> Finding {
    let (tried, kernel) = (
        bind(([127, 0, 0, 1], 0).into()).and_then(Backend::uring),
        host.read("proc/sys/kernel/osrelease").unwrap_or_default(),
    );
    let is_barred = host.read("proc/sys/kernel/io_uring_disabled").is_some_and(|it| it != "0");
    let cure = if is_barred {
        "sysctl kernel.io_uring_disabled=0"
    } else {
        "use Linux 6.1 or later, outside a sandbox that blocks io_uring"
    };
    let found = match &tried {
        Ok(_) if is_barred => format!("Linux {kernel} allows it only to privileged users"),
        Ok(_) => format!("it works on Linux {kernel}"),
        Err(error) => format!("it fails on Linux {kernel}: {error}"),
    };
    Finding::new("io_uring", found, tried.is_ok() && !is_barred, cure.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cures(governor: &str, isolated: &str, card: &str, irq: &str, buffers: &str) -> Vec<String> {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in [
            ("sys/devices/system/cpu/online", "0-7"),
            ("sys/devices/system/cpu/isolated", isolated),
            ("sys/devices/system/cpu/cpu2/cpufreq/scaling_governor", "performance"),
            ("sys/devices/system/cpu/cpu3/cpufreq/scaling_governor", governor),
            ("sys/devices/system/node/node0/cpulist", "0-3"),
            ("sys/devices/system/node/node1/cpulist", "4-7"),
            ("sys/class/net/eth0/device/numa_node", card),
            ("proc/irq/41/smp_affinity_list", irq),
            ("proc/sys/net/core/rmem_max", buffers),
            ("proc/sys/net/core/wmem_max", buffers),
        ] {
            let file = root.path().join(path);
            fs::create_dir_all(file.parent().unwrap())
                .and_then(|()| fs::write(file, format!("{text}\n")))
                .unwrap();
        }
        Host { root: root.path(), cores: [2, 3].into() }
            .findings()
            .into_iter()
            .filter_map(|it| it.cure)
            .collect()
    }

    #[test]
    fn a_tuned_machine_needs_no_cure_and_each_flaw_gets_its_own() {
        assert_eq!(cures("performance", "2-3", "0", "0,4-7", "33554432"), [""; 0]);
        let cures = cures("powersave", "3", "1", "0-7", "212992");
        let parts = [
            "-c 2,3 frequency-set",
            "isolcpus=managed_irq,domain,2,3",
            "node 1: 4,5,6,7",
            "irqaffinity=0,1,4,5,6,7",
            "rmem_max=33554432",
        ];
        assert!(
            cures.len() == parts.len()
                && cures.iter().zip(parts).all(|(cure, part)| cure.contains(part)),
            "{cures:?}"
        );
    }
}
