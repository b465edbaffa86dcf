// Sends batches of orders through JSON and totals them by region: objects, arrays and strings
// that come and go, as in a small service.

var REGIONS = ["north", "east", "south", "west"];
var seed = 1;

function random(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}

function makeOrder(id) {
  var lines = [];
  for (var count = 1 + random(5); count > 0; count--) {
    lines.push({ article: "A-" + random(5000), quantity: 1 + random(9), cents: random(10000) });
  }
  return { id: id, customer: REGIONS[random(4)] + "/" + random(900), lines: lines };
}

var totals = {};
for (var batch = 0; batch < 30; batch++) {
  var orders = [];
  for (var i = 0; i < 1000; i++) orders.push(makeOrder(batch * 1000 + i));
  JSON.parse(JSON.stringify(orders)).forEach(function (order) {
    var region = order.customer.split("/")[0];
    totals[region] = order.lines.reduce(function (sum, line) {
      return sum + line.quantity * line.cents;
    }, totals[region] || 0);
  });
}

REGIONS.map(function (region) {
  return region + ": " + (totals[region] / 100).toFixed(2);
}).join("\n");
