// Grafana publishes its schema as TypeScript types. This ties each kind of panel to its options.
import type * as grafana from './node_modules/@grafana/schema/dist/types/index';
import type * as stat from './node_modules/@grafana/schema/dist/types/raw/composable/stat/panelcfg/x/types.gen';
import type * as table from './node_modules/@grafana/schema/dist/types/raw/composable/table/panelcfg/x/types.gen';
import type * as series from './node_modules/@grafana/schema/dist/types/raw/composable/timeseries/panelcfg/x/types.gen';

/** JSON holds an enum's value in place of its member. */
type Json<T> = T extends string ? `${T}` : T extends object ? { [K in keyof T]: Json<T[K]> } : T;

/** Grafana fills in the options that a panel leaves out. */
type Panel<Type, Options, Custom> = Omit<grafana.Panel, 'type' | 'options' | 'fieldConfig'> & {
  type: Type;
  options?: Partial<Options>;
  fieldConfig: Omit<grafana.FieldConfigSource, 'defaults'> & {
    defaults: Omit<grafana.FieldConfig, 'custom'> & { custom?: Partial<Custom> };
  };
};

export type Dashboard = Json<
  Omit<grafana.Dashboard, 'panels'> & {
    panels: Array<
      | Panel<'stat', stat.Options, never>
      | Panel<'table', table.Options, table.FieldConfig>
      | Panel<'timeseries', series.Options, series.FieldConfig>
    >;
  }
>;
