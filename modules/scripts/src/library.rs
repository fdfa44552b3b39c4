//! A world's scripts as content: compiled and checked with the rest, and loaded into a sandbox.

use std::sync::LazyLock;
use std::time::Instant;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, MultiValue, Table, Value};
use throng_core::module::codec::Key;
use throng_core::module::content::{Addition, Review, records};

use crate::calendar::{Occasion, Times};
use crate::limits::{LOADING_MS, MAX_HANDLERS, MAX_SCRIPTS};
use crate::sandbox::{self, Answer, Crossing, Limits, Mishap, Sandbox};
use crate::triggers::{Subject, Trigger};
use crate::{definitions, values};

/// A check knows no server's config, so it allows as much memory as any can.
const CHECKING: Limits = Limits {
    script_memory_mb: 256,
    shard_memory_mb: 1024,
    stopwatch: || {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed().as_nanos() as u64
    },
};

records! {
    /// The module adds no tables.
    Tables {}
}

pub(crate) struct File {
    pub path: String,
    /// Differs from that of any other file, and of any other version of this one.
    pub print: Key,
    bytecode: Vec<u8>,
}

/// All files, by path.
pub(crate) struct Library(Vec<File>);

/// What a script has asked for while it was loaded.
#[derive(Default)]
pub(crate) struct Wishes {
    pub handlers: Vec<(Trigger, Key, Function)>,
    pub occasions: Vec<Occasion>,
    pub printed: Option<String>,
}

impl Addition for Library {
    type Tables = Tables;

    const EXTENSIONS: &[&str] = &["luau", "lua"];

    fn starter() -> Vec<(&'static str, String)> {
        vec![
            (".vscode/settings.json", include_str!("../starter/settings.json").into()),
            ("areas/crypt_lord.toml", include_str!("../starter/crypt_lord.toml").into()),
            ("scripts/crypt_lord.luau", include_str!("../starter/crypt_lord.luau").into()),
            ("scripts/throng.d.luau", definitions::text()),
        ]
    }

    fn prepare(_: Tables, review: &mut Review<'_>) -> Self {
        let (mut library, mut is_whole) = (Self(Vec::new()), true);
        for (path, source) in review.files().to_vec() {
            let (stem, extension) = path.rsplit_once('.').unwrap_or_default();
            if extension != "luau" {
                review.blame_file(&path, None, "only Luau is run", "end its name with .luau");
            } else if !stem.ends_with(".d") {
                match sandbox::compiler().compile(&source) {
                    Ok(bytecode) => {
                        let print = Key::of(&format!("{path} {source}"));
                        library.0.push(File { path, print, bytecode });
                    }
                    Err(error) => {
                        is_whole = false;
                        let text = if let mlua::Error::SyntaxError { message, .. } = error {
                            message
                        } else {
                            error.to_string()
                        };
                        blame(review, &path, &format!("{path}:{text}"), "correct the syntax");
                    }
                }
            }
        }
        library.0.sort_by(|one, other| one.path.cmp(&other.path));
        if let Some(file) = library.scripts().nth(MAX_SCRIPTS) {
            let cause = format!("it is past the limit of {MAX_SCRIPTS} scripts");
            review.blame_file(
                &file.path,
                None,
                &cause,
                "move some into a folder `lib`, and require them",
            );
        } else {
            library.try_out(review, is_whole);
        }
        library
    }
}

impl Library {
    /// The files that run by themselves, which are those in no folder `lib`.
    pub fn scripts(&self) -> impl Iterator<Item = &File> {
        self.0.iter().filter(|file| file.path.split('/').all(|folder| folder != "lib"))
    }

    /// Runs the top level of a script. `miss` says what is wrong with an id of some tables, if anything.
    pub fn load(
        &self,
        sandbox: &Sandbox,
        (number, file): (usize, &File),
        limit_ms: u32,
        miss: impl Fn(&[&str], &str) -> Option<String>,
    ) -> Result<Wishes, Mishap> {
        let (lua, mut wishes) = (&sandbox.lua, Wishes::default());
        let chunk =
            sandbox.environment().and_then(|it| sandbox.function(&file.path, &file.bytecode, it));
        let chunk = chunk.map_err(|error| Mishap::Error(error.to_string()))?;
        sandbox.run((number, limit_ms), &chunk, (), |crossing, arguments| {
            if wishes.handlers.len() + wishes.occasions.len() >= MAX_HANDLERS {
                return Err(format!("a script can have {MAX_HANDLERS} handlers"));
            }
            match crossing {
                Crossing::On => wishes.handlers.push(handler(arguments, &miss)?),
                Crossing::Calendar => {
                    let usage = |_| "write throng.calendar(name, times, handler)".to_owned();
                    let (name, times, handler): (String, Value, _) =
                        FromLuaMulti::from_lua_multi(arguments, lua).map_err(usage)?;
                    let times = Times::new(values::read(&times)?)?;
                    wishes.occasions.push(Occasion::new(
                        values::name(&name)?,
                        number,
                        times,
                        handler,
                    ));
                }
                Crossing::Require => return self.require(sandbox, arguments),
                Crossing::Print => wishes.printed = Some(values::printed(lua, &arguments)),
                _ => return Err("only a handler can call this; move it into one".into()),
            }
            Ok(MultiValue::new())
        })?;
        Ok(wishes)
    }

    fn require(&self, sandbox: &Sandbox, arguments: MultiValue) -> Answer {
        let usage = "write require(\"./lib/name\"), with a path from this file";
        let (from, name, globals): (String, String, Table) =
            FromLuaMulti::from_lua_multi(arguments, &sandbox.lua).map_err(|_| usage)?;
        let mut folders = Vec::from_iter(from.split('/'));
        folders.pop();
        for step in name.split('/').filter(|&it| it != ".") {
            if step != ".." {
                folders.push(step);
            } else if folders.pop().is_none() {
                return Err(format!("{name:?} is outside the world's folder"));
            }
        }
        let path = folders.join("/") + ".luau";
        let file = self
            .0
            .iter()
            .find(|it| it.path == path)
            .ok_or(format!("there is no {path:?}; {usage}"))?;
        if self.scripts().any(|it| it.path == path) {
            return Err(format!("{path} runs by itself; move it into a folder `lib`"));
        }
        let chunk = sandbox.function(&path, &file.bytecode, globals);
        chunk.and_then(|it| (path, it).into_lua_multi(&sandbox.lua)).map_err(|it| it.to_string())
    }

    /// Unless the library is whole, what a script requires may be missing for that alone.
    fn try_out(&self, review: &mut Review<'_>, is_whole: bool) {
        let mut occasions = Vec::<String>::new();
        for script @ (_, File { path, .. }) in self.scripts().enumerate() {
            let sandbox = Sandbox::new(CHECKING, 0).expect("the prelude is sound");
            match self.load(&sandbox, script, LOADING_MS, |tables, id| review.miss(tables, id)) {
                Ok(wishes) => {
                    for Occasion { name, .. } in wishes.occasions {
                        if occasions.contains(&name) {
                            let cause = format!("there is a second calendar event {name:?}");
                            review.blame_file(path, None, &cause, "rename one");
                        }
                        occasions.push(name);
                    }
                }
                Err(Mishap::Error(text)) if !is_whole && text.contains("there is no") => {}
                Err(Mishap::Error(text)) => blame(review, path, &text, "correct the script"),
                Err(Mishap::Breach(text)) => blame(review, path, &text, "have it do less"),
            }
        }
    }
}

fn handler(
    arguments: MultiValue,
    miss: impl Fn(&[&str], &str) -> Option<String>,
) -> Answer<(Trigger, Key, Function)> {
    let (name, id, handler) = match &arguments.into_vec()[..] {
        [Value::String(name), Value::Function(it)] => (name.to_string_lossy(), None, it.clone()),
        [Value::String(name), Value::String(id), Value::Function(it)] => {
            (name.to_string_lossy(), Some(id.to_string_lossy()), it.clone())
        }
        _ => return Err("write throng.on(event, handler) or throng.on(event, id, handler)".into()),
    };
    let trigger = Trigger::named(&name)?;
    match (trigger.subject(), &id) {
        (Subject::Name, None) => {
            return Err(format!("{name} needs a name; write throng.on({name:?}, name, handler)"));
        }
        (_, None) => {}
        (Subject::None, Some(_)) => {
            return Err(format!("{name} has no id; write throng.on({name:?}, handler)"));
        }
        (Subject::Name, Some(id)) => _ = values::name(id)?,
        (Subject::Request, Some(id)) => crate::triggers::check_request(id)?,
        (Subject::Me, Some(id)) if id == "player" => {}
        (subject, Some(id)) => {
            if let Some(cure) = miss(subject.tables(), id) {
                return Err(format!("the world has no {id:?}; {cure}"));
            }
        }
    }
    Ok((trigger, id.map_or(Key::NONE, |id| Key::of(&id)), handler))
}

/// Reports `FILE:LINE: CAUSE; CURE` where it says, and any other text in the script's file.
fn blame(review: &mut Review<'_>, script: &str, text: &str, cure: &str) {
    let place = text.split_once(": ").and_then(|(place, text)| {
        let (path, line) = place.rsplit_once(':')?;
        review.files().iter().any(|it| it.0 == path).then_some((path, line.parse().ok(), text))
    });
    let (path, line, text) = place.unwrap_or((script, None, text));
    let (cause, cure) = text.split_once("; ").unwrap_or((text, cure));
    review.blame_file(
        path,
        line,
        &cause.replace(char::is_control, " "),
        &cure.replace(char::is_control, " "),
    );
}
