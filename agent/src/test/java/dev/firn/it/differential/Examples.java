package dev.firn.it.differential;

/** Queries on {@link Tables}, one to a line. Where there is an order, it fixes the first column. */
final class Examples {
  static final String SERVED =
      """
      select id as i4 from many order by i4 desc
      select id, -id as i4 from many order by many.i4 + 0, id
      select id, -id as i4 from many order by i4
      select count(*) from many group by i2 order by count
      select id::text from many order by id
      select case when flag then 0 else id end from many order by id
      select (select max(id) from few f where f.id < m.id) from many m order by max
      select count(*), id % 2 as i2 from many group by i2, id % 2
      select id % 3 as bucket, count(*) from many group by bucket
      select many.id + 1, count(*) from many group by id + 1
      select id from many where exists (select 1 from (select i2 from few) f where i2 = id)
      select * from (select id, tag from few) f (n) where n > 2
      select f.*, m.id from (select id, price from few) f cross join many m where m.id < 3
      with few as (select id from few where id > 4) select count(*) from few, public.few p where few.id = p.id
      with a (n) as (select id from few), b as (select n + 1 as n from a) select a.n from a, b where a.n = b.n
      select f.id from few f join (many m left join empty e on e.id = m.id) on m.id = f.id
      SELECT "id" AS "select", Few.ID n FROM "few" /* ' */ WHERE id<>-1 AND id>-5;
      select id from few where id = 3 limit 1
      select id from many order by id offset 35 rows fetch next 9 rows only
      select id from many order by (1) desc limit 0
      select -2147483648, 2147483648, - -2147483648, 1., 1e2, 1.50e1, null from few
      select 'a''b', 'x' || 'y', timestamp with time zone '2024-01-01 01:00+01' from few
      select coalesce(price, 0), case when id > 2 then title end, nullif(price, 1) from few
      select 1 from empty having true
      select sum(case when id < 0 then price else 0 end), avg(id), 1 / 3.0 from many
      select count(*) from few where worded = 'a' or worded like '%b%'
      select id, 10 / (id - 1) from few where id > 1
      select m.id from many m, few f where m.id = f.id or exists (select 1 from few g where g.positive <> m.i4 and g.id = f.id)
      select m.id from many m where exists (select 1 from few f where f.i2 is distinct from m.i2 and f.id = m.id)
      select id from many where date_trunc('year', seen) <> timestamp '2024-02-29'
      """;

  /** Most of these are errors, which the application must hear from the database. */
  static final String REFUSED =
      """
      select 10 / (id - 1) from few
      select 10 / (id - 9) from few order by positive * 0, id limit 1
      select sum(10 / (id - 9)) from few group by id having count(*) > 1
      select id from few where 10 / (id - 1) > 3
      select 1 / 0 from empty
      select 1 / z from (select 0 as z from empty) e
      select id + 2147483647 from few
      select cast(id * 10000 as smallint) from few
      select (select id from few) from many
      select id from few where id = '1.5'
      select id from few where born = '2023-02-29'
      select id from few where code like '%\\'
      select id from few, many
      select id, count(*) from few
      select id from few order by 2
      select id from few limit -1
      select id from few where id!=-1
      select id from few f, many m join empty e on e.id = f.id
      select distinct i2 from few order by id
      select coalesce(price, null) from few
      select case when 1 < 2 then title else 'x' end from few
      select c from (select coalesce(nullif(1, 1), price) c from few) f
      select id from many limit 3
      select id from many order by id * 0 limit 3
      select worded from many order by worded
      select sum(f8) from few
      select id from few where id not in ((select max(id) from many having count(*) < 0))
      select id from few where id / 00000000000000000002 = 1
      select count(*), 1 as xmin from few group by "xmin"
      select sum(free), max(broken) from few where id > 0
      """;

  private Examples() {}
}
