throng.on("command", "write", function(me, event)
	me:save("diary", event.text)
	me:deal({ name = "write", set = { weather = "fair" } })
end)

throng.on("dealt", "write", function(me)
	me:notify("Written.")
end)

throng.on("command", "diary", function(me)
	me:notify(`Diary: {me:saved("diary")}, {throng.get("weather")}, second edition`)
end)
