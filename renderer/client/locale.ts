import { createContext, useContext } from 'react';
import { createLocale, type Locale } from '../../main/document/locale.ts';

export const LocaleContext = createContext(createLocale('en'));

export function useLocale(): Locale {
  return useContext(LocaleContext);
}
