// What the server told of an execution.

import {meter} from '../charts.js';
import {h} from '../dom.js';
import {bytes, count, share, time} from '../format.js';
import {badge, card, empty} from '../parts.js';

const TITLE = 'Plan and server profile';

function marked(figure, format) {
  return figure.estimated
    ? h('span.estimate', {title: 'An estimate'}, `≈ ${format(figure.value)}`)
    : format(figure.value);
}

function step({operation, subject, rows, costShare, inputs}) {
  return h('li',
    h('div.step',
      h('span.operation', h('b', operation), ' ', subject && h('code', subject)),
      h('span.rows', rows && marked(rows, (n) => `${count(n)} ${n === 1 ? 'row' : 'rows'}`)),
      h('span.cost', costShare && [
        marked(costShare, (part) => `${share(part)} of cost`),
        meter(costShare.value, 1, costShare.value >= 0.4 ? 'queued' : 'database')])),
    inputs.length > 0 && h('ul', inputs.map(step)));
}

const spill = ({operation, bytes: size, estimated, setting}) => h('li',
  badge(estimated ? 'probably spills' : 'spilled', 'warn'), ` ${operation}`,
  size && [', ', marked(size, bytes)], ' to disk', setting && [': see ', h('code', setting)]);

const explosion = ({operation, tables, rowsIn, rowsOut}) => h('li',
  badge('explodes', 'warn'), ` ${operation} of `, h('code', tables.join(', ')), ' turns ',
  marked(rowsIn, count), ' rows into ', marked(rowsOut, count));

const usageOf = (usage) => [
  usage.bytesScanned > 0 && h('li', `Scanned ${bytes(usage.bytesScanned)}`),
  usage.partitions > 0 && h('li', `Pruned ${count(usage.partitionsPruned)} of ${count(usage.partitions)} partitions`),
  usage.bytesSpilledRemotely > 0 && h('li', `Spilled ${bytes(usage.bytesSpilledRemotely)} to remote storage`),
  h('li', `Queued ${time(usage.queuedForProvisioning)} for provisioning, ${time(usage.queuedForRepair)} for repair`,
    ` and ${time(usage.queuedForOverload)} for overload`),
];

export function serverProfile(profile) {
  if (!profile) {
    return card(TITLE, null, empty(['With ', h('code', 'firn.profile=true'),
      ', a sample of slow queries on PostgreSQL, MySQL, MariaDB and Snowflake gets one.']));
  }
  const {tier, cachedShare, plan, spills, explodingJoins, usage} = profile;
  return card(TITLE, h('span.estimate', '≈ marks an estimate'),
    h('ul.remarks',
      tier && h('li', badge(`server tier: ${tier}`),
        cachedShare && [' ', marked(cachedShare, share), ' of what it read came from the server’s cache']),
      usage && usageOf(usage),
      spills.map(spill),
      explodingJoins.map(explosion)),
    plan && h('div.scroll', h('ul.plan', step(plan))));
}
