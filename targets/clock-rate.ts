export const clockRateVariable = 'NLC_CLOCK_RATE';
