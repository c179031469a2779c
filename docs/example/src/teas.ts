export interface Tea {
  name: string;
  cents: number;
}

export const teas: Tea[] = [
  { name: 'Assam', cents: 450 },
  { name: 'Sencha', cents: 600 },
  { name: 'Rooibos', cents: 380 },
];
