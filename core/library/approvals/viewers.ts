// The sockets of the windows and `serve`s that are open. Their table is called `attendants`.
import { Library } from '../library.ts';

export function viewerAddresses({ approvals }: Library): string[] {
  return approvals.column('SELECT address FROM attendants');
}

export function addViewer({ approvals }: Library, address: string): void {
  approvals.insert('attendants', { address });
}

export function removeViewer({ approvals }: Library, address: string): void {
  approvals.run('DELETE FROM attendants WHERE address = ?', address);
}
