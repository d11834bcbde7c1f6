-- For wrk: sends a file's requests in turn. Each line is a path, a tab and any JSON body.

local requests, sent, run = {}, 0, ""
local json = { ["Content-Type"] = "application/json" }

function init(args)
  run = args[2]
  local pause_ms = tonumber(args[3])
  if pause_ms > 0 then
    delay = function()
      return pause_ms
    end
  end
  for line in io.lines(args[1]) do
    local path, body = line:match("^([^\t]*)\t(.*)$")
    if body == "" then
      requests[#requests + 1] = wrk.format("GET", path)
    elseif body:find("@@", 1, true) then
      local pieces = {}
      for piece in (body .. "@@"):gmatch("(.-)@@") do
        pieces[#pieces + 1] = piece
      end
      requests[#requests + 1] = { path = path, pieces = pieces }
    else
      requests[#requests + 1] = wrk.format("POST", path, json, body)
    end
  end
end

function request()
  sent = sent + 1
  local chosen = requests[sent % #requests + 1]
  if type(chosen) == "string" then
    return chosen
  end
  return wrk.format("POST", chosen.path, json, table.concat(chosen.pieces, run .. "-" .. sent))
end

function done(summary, latency)
  local failed = 0
  for _, count in pairs(summary.errors) do
    failed = failed + count
  end
  print(string.format("%f %f %d", summary.requests / summary.duration * 1e6, latency:percentile(99) / 1000, failed))
end
