const settings = await (await fetch("/runtime-config.json")).json();

export const api = new URL(settings.API_BASE);
export const money = new Intl.NumberFormat(settings.LOCALE, {
  style: "currency",
  currency: settings["CURRENCY"],
});

const { MAX_GUESTS } = settings;
export const guestChoices = Array.from({ length: Number(MAX_GUESTS) }, (_, i) => i + 1);
