--!strict
-- The Crypt Lord fights in three phases: alone, with the dead at his side, and from behind a shroud.

local SHROUD_S = 3

local function raiseTheDead(me: Me)
	me:say("Rise, and hold them!")
	local servants = {}
	for _ = 1, 2 do
		servants[#servants + 1] = me:summon("restless_bones", 120)
	end
	me:set("servants", servants)
end

local function drawTheShroud(me: Me)
	me:say("The dark will have me back!")
	me:set("shrouded", true)
	me:after(SHROUD_S, "shroud_falls")
end

local PHASES = { { below = 2 / 3, begin = raiseTheDead }, { below = 1 / 3, begin = drawTheShroud } }

local function reset(me: Me)
	for _, servant in me:get("servants") or {} do
		throng.signal(servant, "crypt.crumble")
	end
	me:cancel("shroud_falls")
	for _, key in { "phases", "servants", "shrouded" } do
		me:set(key, nil)
	end
end

throng.on("engaged", "crypt_lord", function(me)
	me:say("Who wakes me?")
end)

throng.on("wounded", "crypt_lord", function(me)
	local health, most = me:health()
	local begun = me:get("phases") or 0
	local phase = PHASES[begun + 1]
	if phase and health / most < phase.below then
		me:set("phases", begun + 1)
		phase.begin(me)
	end
end)

throng.on("damage", "crypt_lord", function(me, event)
	if me:get("shrouded") then
		event.amount /= 2
	end
end)

throng.on("timer", "shroud_falls", function(me)
	me:set("shrouded", nil)
end)

throng.on("evaded", "crypt_lord", reset)

throng.on("died", "crypt_lord", function(me)
	reset(me)
	throng.add("crypt_lord.deaths", 1)
end)

throng.on("signal", "crypt.crumble", function(me)
	me:despawn()
end)
