//! What a player gives away.

use throng_codec::deal::Give;

/// Currency and items that go to one receiver, all or nothing.
///
/// ```
/// let gift = throng_client::Gift::to("Ada").currency("gold", 25).item(7);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Gift {
    to: Option<String>,
    from_account: bool,
    currency: String,
    amount: u64,
    items: Vec<u64>,
}

impl Gift {
    /// For the character of that name, who need not be playing.
    pub fn to(name: impl Into<String>) -> Self {
        Self { to: Some(name.into()), ..Self::default() }
    }

    /// For the player's own account.
    pub fn to_own_account() -> Self {
        Self::default()
    }

    /// Takes it from what the account holds, and not the character.
    pub fn out_of_account(self) -> Self {
        Self { from_account: true, ..self }
    }

    /// Sets its one currency.
    pub fn currency(self, currency: impl Into<String>, amount: u64) -> Self {
        Self { currency: currency.into(), amount, ..self }
    }

    /// Adds an item.
    pub fn item(mut self, id: u64) -> Self {
        self.items.push(id);
        self
    }

    pub(crate) fn request(&self) -> Give<'_> {
        let (to, items) = (self.to.as_deref(), self.items[..].into());
        Give::new(self.from_account, to, &self.currency, self.amount, items)
    }
}
