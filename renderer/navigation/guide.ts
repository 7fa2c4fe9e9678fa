import { create } from 'zustand';
import { persist } from 'zustand/middleware';

/** Until the user hides it, the guide has an entry in the sidebar and stands in for an empty list of sessions. */
export const useGuide = create(persist(() => ({ hidden: false }), { name: 'guide' }));
