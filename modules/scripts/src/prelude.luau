--!nonstrict
--# selene: allow(global_usage, incorrect_standard_library_use)
-- Runs once in each sandbox, before any script. It takes away what scripts must not have, and
-- gives them `throng` and `me`, whose functions all cross one bridge into Rust.

local functions, methods, exhaust = ...

local info, try, guard = debug.info, pcall, xpcall
local resume, create, close = coroutine.resume, coroutine.create, coroutine.close
local PRELUDE = info(1, "s")
local LOADER, FUNCTION, METHOD, PRINT = 0, 1, 2, 3

-- It is replaced for each run.
local bridge

local function answer(isDone, ...)
	if isDone then
		return ...
	end
	error(..., 0)
end

local function crossing(group, index)
	return function(...)
		return answer(bridge(group, index, ...))
	end
end

-- A script that has run out of memory cannot catch that and go on.
local function inspect(isDone, ...)
	if not isDone and ... == "not enough memory" then
		exhaust()
	end
	return isDone, ...
end

function pcall(...)
	return inspect(try(...))
end

function xpcall(work, handler, ...)
	return inspect(guard(work, function(problem)
		inspect(false, problem)
		return handler(problem)
	end, ...))
end

function coroutine.resume(...)
	return inspect(resume(...))
end

function coroutine.close(...)
	return inspect(close(...))
end

function coroutine.wrap(work)
	local thread = create(work)
	return function(...)
		return answer(inspect(resume(thread, ...)))
	end
end

-- Nor can it pretend so, with a text that a player has chosen.
local raise = error
function error(problem, level)
	if problem == "not enough memory" then
		problem ..= "."
	end
	raise(problem, if level == 0 then 0 else (level or 1) + 1)
end

-- Nothing interrupts a search for plain text, or a sort without a function, and either can take minutes.
local MOST_COMPARISONS = 2 ^ 26
for _, name in { "find", "split" } do
	local search = string[name]
	string[name] = function(text, wanted, ...)
		if type(text) == "string" and type(wanted) == "string" and #text * #wanted > MOST_COMPARISONS then
			raise(`string.{name} cannot look for so much in so much`, 0)
		end
		return search(text, wanted, ...)
	end
end

local sort = table.sort
local function isLess(one, other)
	return one < other
end
function table.sort(list, comesFirst)
	sort(list, comesFirst or isLess)
end

local me = {}
for index, name in methods do
	me[name] = function(self, ...)
		if self ~= me then
			error(`write me:{name}(), with a colon`, 0)
		end
		return answer(bridge(METHOD, index, ...))
	end
end
table.freeze(me)

throng = { on = crossing(LOADER, 1), calendar = crossing(LOADER, 2) }
for index, name in functions do
	throng[name] = crossing(FUNCTION, index)
end

function print(...)
	local words = table.pack(...)
	for index = 1, words.n do
		words[index] = tostring(words[index])
	end
	answer(bridge(PRINT, 0, table.concat(words, " ")))
end

-- Each script has its own copy of a library, which goes when the script does.
local function environment()
	local globals, results, LOADING = {}, {}, {}
	function globals.require(name)
		local path, chunk = answer(bridge(LOADER, 3, info(2, "s"), name, globals))
		if results[path] == LOADING then
			error(`{path} requires itself in the end; break the circle`, 0)
		elseif not results[path] then
			results[path] = LOADING
			results[path] = { chunk() }
		end
		return results[path][1]
	end
	globals._G = globals
	return setmetatable(globals, { __index = _G, __metatable = false })
end

-- Makes sure that an error begins with a file and a line.
local function locate(problem)
	inspect(false, problem)
	local text = if type(problem) == "string" then problem else `a {typeof(problem)} was thrown`
	text = string.gsub(string.sub(text, 1, 600), `^{PRELUDE}:%d+: `, "")
	for level = 2, if string.find(text, "%.luau:%d+: ") then 0 else 20 do
		local file, line = info(level, "sl")
		if file and file ~= PRELUDE and line > 0 then
			return `{file}:{line}: {text}`
		end
	end
	return text
end

local function run(newBridge, work, ...)
	bridge = newBridge
	return inspect(guard(work, locate, ...))
end

for _, name in { "collectgarbage", "debug", "gcinfo", "getfenv", "loadstring", "newproxy", "require", "setfenv" } do
	_G[name] = nil
end
local seed = math.randomseed
math.randomseed = nil

return run, environment, me, seed
