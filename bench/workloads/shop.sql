-- A shop's database: bulk inserts, indexes, joins, JSON and updates.
CREATE TABLE customers(id INTEGER PRIMARY KEY, name TEXT, city TEXT);
CREATE TABLE orders(id INTEGER PRIMARY KEY, customer INTEGER, cents INTEGER, details TEXT);

INSERT INTO customers
SELECT value, printf('customer %x', value * 2654435761 % 1000003), 'city ' || (value * 31 % 200)
FROM generate_series(1, 20000);

INSERT INTO orders
SELECT value, 1 + value * 48271 % 20000, value * 7919 % 50000,
       json_object('article', 'A-' || (value * 613 % 3000),
                   'tags', json_array('t' || (value % 7), 't' || (value % 61)),
                   'note', printf('%.*c', value % 90, 'x'))
FROM generate_series(1, 60000);

CREATE INDEX orders_by_customer ON orders(customer);
CREATE INDEX orders_by_article ON orders(json_extract(details, '$.article'));

SELECT city, count(DISTINCT json_extract(details, '$.article')), sum(cents),
       length(group_concat(upper(name)))
FROM orders JOIN customers ON customers.id = customer
GROUP BY city ORDER BY 3 DESC, 1 LIMIT 5;

UPDATE orders SET details = json_set(details, '$.shipped', date('2020-01-01', (id % 900) || ' days'))
WHERE id % 3 = 0;
DELETE FROM orders WHERE id % 5 = 0;

SELECT tag.value, count(*), max(json_extract(details, '$.shipped'))
FROM orders, json_each(details, '$.tags') AS tag
GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 5;
