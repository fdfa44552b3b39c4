-- Calls the lap times, and sells fuel for the turbo.

throng.on("signal", "laps.finished", function(me, event)
	me:notify(string.format("Lap: %.2f s", event.number / 1000))
end)

throng.on("command", "refuel", function(me)
	me:deal({ name = "fuel", take = { gold = 5 } })
end)

throng.on("dealt", "fuel", function(me, event)
	if not event.refusal then
		me:undergo("refuel")
	end
	me:notify(if event.refusal then "Fuel costs 5 tokens." else "The tank is full.")
end)
