export const PRODUCTS = ["Tea", "Compass", "Boots"] as const;

export type Product = (typeof PRODUCTS)[number];
