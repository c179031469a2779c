import { type ReactElement, useState } from 'react';
import { teas } from '../teas';

export function Catalog(): ReactElement {
  const [search, setSearch] = useState('');
  const found = teas.filter((tea) => tea.name.toLowerCase().includes(search.toLowerCase()));
  return (
    <>
      <input placeholder="Find a tea" value={search} onChange={(event) => setSearch(event.target.value)} />
      <ul>
        {found.map((tea) => (
          <li key={tea.name} data-testid="tea-row">
            {tea.name}
          </li>
        ))}
      </ul>
    </>
  );
}
