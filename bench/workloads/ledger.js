// Encodes, decodes and groups batches of ledger entries.
var digest = 0;
for (var batch = 0; batch < 36; batch++) {
  var entries = [];
  for (var n = 0; n < 3000; n++)
    entries.push({account: "account-" + (n * 31 + batch) % 701, cents: n, tags: ["t" + n % 9]});
  var accounts = {};
  JSON.parse(JSON.stringify(entries)).forEach(function (entry) {
    (accounts[entry.account] = accounts[entry.account] || []).push(entry.tags[0] + entry.cents);
  });
  for (var name in accounts)
    digest = (digest * 31 + accounts[name].join().length) % 1000003;
}
digest;
