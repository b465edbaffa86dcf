-- A small compiler's work: print random expressions, parse them back and fold their constants.

local seed = 1
local function random(limit)
  seed = seed * 48271 % 2147483647
  return seed % limit
end

local APPLY = {
  ["+"] = function(a, b) return a + b end,
  ["-"] = function(a, b) return a - b end,
  ["*"] = function(a, b) return a * b % 1000 end,
}
local OPERATORS = { "+", "-", "*" }

local function generate(depth)
  if depth == 0 or random(8) == 0 then
    return random(3) == 0 and "v" .. random(500) or tostring(random(100))
  end
  return "( " .. generate(depth - 1) .. " " .. OPERATORS[1 + random(3)] .. " " .. generate(depth - 1) .. " )"
end

local function parse(next_token)
  local token = next_token()
  if token ~= "(" then
    return { value = tonumber(token), name = token }
  end
  local left, operator, right = parse(next_token), next_token(), parse(next_token)
  next_token()
  return { operator = operator, operands = { left, right } }
end

local function fold(node)
  if not node.operator then return node end
  local left, right = fold(node.operands[1]), fold(node.operands[2])
  if left.value and right.value then
    return { value = APPLY[node.operator](left.value, right.value) }
  end
  return { operator = node.operator, operands = { left, right } }
end

local function count(node)
  return node.operator and 1 + count(node.operands[1]) + count(node.operands[2]) or 1
end

local cache, nodes = {}, 0
for _ = 1, 1300 do
  local tree = fold(parse(generate(8):gmatch("%S+")))
  cache[1 + random(500)] = tree
  nodes = nodes + count(tree)
end
print(nodes)
