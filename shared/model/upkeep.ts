export interface DiskUse {
  /** Of the library's databases. What the stores' content leaves of it is tables and the search index. */
  bytes: number;
  /** Largest first. Imported sessions are one entry, with no id, source or path. */
  stores: {
    storeId: string | null;
    source: string | null;
    path: string | null;
    removed: boolean;
    sessionCount: number;
    /** Its compressed content. What two stores share counts for both. */
    bytes: number;
  }[];
}
