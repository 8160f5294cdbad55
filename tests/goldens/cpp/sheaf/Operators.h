#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <string>
#include <string_view>

#include "sheaf/Value.h"

namespace sheaf {

/** What a chart's operators do to values, in each of the two dialects. */
class Operators {
public:
    static inline const Value Null{};

    /** The shortest digits that read back as the number, with no exponent. */
    static std::string Digits(double number) {
        if (!std::isfinite(number)) {
            return std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity";
        }
        char buffer[32];
        const std::string text(
            buffer, std::to_chars(buffer, buffer + 32, std::fabs(number), std::chars_format::scientific).ptr);
        const std::size_t mark = text.find('e');
        std::string digits = text.substr(0, 1) + (mark > 1 ? text.substr(2, mark - 2) : "");
        const int whole = std::stoi(text.substr(mark + 1)) + 1;
        if (whole <= 0) {
            digits = "0." + std::string(static_cast<std::size_t>(-whole), '0') + digits;
        } else if (static_cast<std::size_t>(whole) < digits.size()) {
            digits.insert(static_cast<std::size_t>(whole), ".");
        } else {
            digits.resize(static_cast<std::size_t>(whole), '0');
        }
        return (number < 0 ? "-" : "") + digits;
    }

protected:
    using Kind = Value::Kind;
    static constexpr bool JEXL = true;
    static constexpr bool ECMA = false;
    static constexpr double NoNumber = std::numeric_limits<double>::quiet_NaN();
    static constexpr double Endless = std::numeric_limits<double>::infinity();
    /** The kinds are numbered as they are saved. */
    static constexpr int KindNull = 0;
    static constexpr int KindBoolean = 1;
    static constexpr int KindNumber = 2;
    static constexpr int KindText = 3;
    static constexpr int KindObject = 4;
    static constexpr int KindList = 5;
    static constexpr int KindRecord = 6;
    static constexpr int MaxTextBytes = 65536;
    static constexpr double MaxMilliseconds = 1000000000000.0;
    static constexpr int MaxValues = 2000;
    static constexpr int MaxNesting = 16;

    static bool IsObject(const Value& value) {
        return KindOf(value) == KindObject;
    }

    static bool IsText(const Value& value) {
        return KindOf(value) == KindText;
    }

    static bool IsNull(const Value& value) {
        return KindOf(value) == KindNull;
    }

    static bool IsBoolean(const Value& value) {
        return KindOf(value) == KindBoolean;
    }

    static bool IsNumeric(const Value& value) {
        return KindOf(value) == KindNumber;
    }

    static bool IsNamed(const Value& value, std::string_view name) {
        return IsText(value) && IsSameText(TextOf(value), name);
    }

    static bool Truth(bool jexl, const Value& value) {
        if (IsText(value)) {
            return LengthOf(TextOf(value)) > 0 && !(jexl && IsSameText(TextOf(value), "false"));
        }
        return KindOf(value) >= KindObject || NumberOf(value) > 0 || NumberOf(value) < 0;
    }

    double Number(bool jexl, const Value& value) {
        int kind = KindOf(value);
        if (kind == KindNumber || kind == KindBoolean) {
            return NumberOf(value);
        }
        if (kind == KindNull) {
            return jexl ? 0.0 : NoNumber;
        }
        return NumberInOther(jexl, value);
    }

    Value Add(bool jexl, const Value& left, const Value& right) {
        if (IsNumeric(left) && IsNumeric(right)) {
            return Of(NumberOf(left) + NumberOf(right));
        }
        return AddOthers(jexl, left, right);
    }

    static double Quotient(bool jexl, double left, double right) {
        return jexl && IsZero(right) ? 0.0 : left / right;
    }

    static double Remainder(bool jexl, double left, double right) {
        return jexl && IsZero(right) ? 0.0 : Modulo(left, right);
    }

    /** Below, at or above 0, or no number if the two have no order. */
    double Order(bool jexl, const Value& left, const Value& right) {
        if (IsNumeric(left) && IsNumeric(right)) {
            return NumberOrder(NumberOf(left), NumberOf(right));
        }
        return OrderOfOthers(jexl, left, right);
    }

    bool AreEqual(bool jexl, const Value& left, const Value& right) {
        if (IsCompound(left) || IsCompound(right)) {
            return AreEqualWithCompound(jexl, left, right);
        }
        bool hasNull = KindOf(left) == KindNull || KindOf(right) == KindNull;
        bool hasBoolean = KindOf(left) == KindBoolean || KindOf(right) == KindBoolean;
        bool hasNumber = KindOf(left) == KindNumber || KindOf(right) == KindNumber;
        if (hasNull || !(hasBoolean || hasNumber)) {
            return AreIdentical(jexl, left, right);
        }
        if (jexl && hasBoolean) {
            return Truth(jexl, left) == Truth(jexl, right);
        }
        bool areSame = IsZero(Order(jexl, left, right));
        hasFailed = false;
        return areSame;
    }

    static bool AreIdentical([[maybe_unused]] bool jexl, const Value& left, const Value& right) {
        if (KindOf(left) != KindOf(right)) {
            return false;
        }
        if (IsText(left)) {
            return IsSameText(TextOf(left), TextOf(right));
        }
        if (KindOf(left) >= KindObject) {
            return IsObject(left) ? IsSameObject(left, right) : HoldTheSame(left, right);
        }
        return NumberOf(left) <= NumberOf(right) && NumberOf(left) >= NumberOf(right);
    }

    /** Of a value that is not one of the game's objects. */
    Value Member(bool jexl, const Value& owner, std::string_view name) {
        if (IsRecord(owner)) {
            return FieldOf(owner, name);
        }
        if ((IsList(owner) || (!jexl && IsText(owner))) && IsSameText(name, "length")) {
            return SizeOf(jexl, owner);
        }
        return !jexl && KindOf(owner) == KindNull ? Fail() : Null;
    }

    /** In microseconds. A number is milliseconds, and a text is one such as "1.5s". */
    double Delay(const Value& value) {
        double milliseconds = KindOf(value) == KindNumber ? NumberOf(value) : NoNumber;
        if (IsText(value)) {
            std::string_view text = Trimmed(TextOf(value));
            int end = LengthOf(text);
            while (end > 0 && IsLetter(UnitAt(text, end - 1))) {
                end -= 1;
            }
            milliseconds = NumberIn(Trimmed(PartOf(text, 0, end))) * ScaleOf(PartOf(text, end, LengthOf(text)));
        }
        hasFailed = !(milliseconds >= 0 && milliseconds <= MaxMilliseconds);
        return Rounded(milliseconds * 1000.0);
    }

    Value RequireName(const Value& name) {
        return IsText(name) && LengthOf(TextOf(name)) > 0 ? name : Fail();
    }

    Value Fail() {
        hasFailed = true;
        return Null;
    }

    /** Whether the last operation went wrong. */
    bool TakeFailure() {
        bool hadFailed = hasFailed;
        hasFailed = false;
        return hadFailed;
    }

    Value OfCount(int count) {
        double amount = count;
        return Of(amount);
    }

    static bool IsWholeWithin(const Value& value, double least, double greatest) {
        double amount = NumberOf(value);
        return IsNumeric(value) && amount >= least && amount <= greatest && MathFloor(amount) >= amount;
    }

    static double PositivePart(double amount) {
        return amount > 0 ? amount : 0.0;
    }

    static double MathAbs(double amount) {
        return IsZero(amount) ? 0.0 : (amount < 0 ? -amount : amount);
    }

    static double MathCeil(double amount) {
        return -MathFloor(-amount);
    }

    static double MathRound(double amount) {
        return amount - MathFloor(amount) >= 0.5 ? MathCeil(amount) : MathFloor(amount);
    }

    static double MathTrunc(double amount) {
        return amount < 0 ? MathCeil(amount) : MathFloor(amount);
    }

    static double MathSign(double amount) {
        if (amount < 0) {
            return -1.0;
        }
        return amount > 0 ? 1.0 : amount;
    }

    /** Minus zero is less than zero here. */
    static double MathMin(double first, double second) {
        if (!IsNumber(first) || !IsNumber(second)) {
            return NoNumber;
        }
        return first < second || (first <= second && 1.0 / first < 0) ? first : second;
    }

    static double MathMax(double first, double second) {
        return -MathMin(-first, -second);
    }

    static double MathHypot(double first, double second) {
        if (IsEndless(first) || IsEndless(second)) {
            return Endless;
        }
        return MathSqrt(first * first + second * second);
    }

    /** The languages disagree where the exponent is 0, infinite or no number. */
    static double MathPower(double amount, double exponent) {
        if (!IsNumber(exponent) || (IsEndless(exponent) && IsZero(MathAbs(amount) - 1.0))) {
            return NoNumber;
        }
        return IsZero(exponent) ? 1.0 : Power(amount, exponent);
    }

    static double MathBetween(double first, double second, double share) {
        return first + share * (second - first);
    }

    static double MathWholeBetween(double first, double second, double share) {
        return MathCeil(first) + MathFloor(share * (MathFloor(second) - MathCeil(first) + 1.0));
    }

    static bool IsList(const Value& value) {
        return KindOf(value) == KindList;
    }

    /** Its items are names and values in turn. */
    static bool IsRecord(const Value& value) {
        return KindOf(value) == KindRecord;
    }

    static bool IsCompound(const Value& value) {
        return KindOf(value) >= KindList;
    }

    /** Null unless it is a record that has it. */
    static Value FieldOf(const Value& owner, std::string_view name) {
        int place = PlaceOfField(owner, name);
        return place < 0 ? Null : ItemOf(owner, place);
    }

    static void AddUnlessNull(const Value& owner, const Value& name, const Value& value) {
        if (!IsNull(value)) {
            AddItem(owner, name);
            AddItem(owner, value);
        }
    }

    /** For a list or a record that has just been made. */
    Value Limited(const Value& made) {
        return IsWithinLimits(made) ? made : Fail();
    }

    static bool IsWithinLimits(const Value& value) {
        return ValuesIn(value, 0) <= MaxValues;
    }

    Value PartAt(bool jexl, const Value& owner, const Value& key) {
        if (IsObject(owner)) {
            return Fail();
        }
        if (IsNumeric(key) && IsList(owner)) {
            return IsWholeWithin(key, 0.0, CountOf(owner) - 1.0) ? ItemOf(owner, static_cast<int>(NumberOf(key))) : Null;
        }
        if (IsNumeric(key) && IsText(owner)) {
            return IsWholeWithin(key, 0.0, UnitLengthOf(TextOf(owner)) - 1.0) ? CharacterAt(jexl, owner, key) : Null;
        }
        Value name = AsText(jexl, key);
        return Member(jexl, owner, TextOf(name));
    }

    Value WithPart(bool jexl, const Value& owner, const Value& key, const Value& value) {
        if (IsRecord(owner)) {
            return WithField(owner, AsText(jexl, key), value);
        }
        bool isLength = IsNamed(key, "length");
        if (!IsList(owner) || !IsWholeWithin(isLength ? value : key, 0.0, CountOf(owner) + 0.0)) {
            return Fail();
        }
        int place = static_cast<int>(NumberOf(isLength ? value : key));
        Value made = NewList();
        AddItems(made, owner, 0, place);
        if (!isLength) {
            AddItem(made, value);
            AddItems(made, owner, place + 1, CountOf(owner));
        }
        return Limited(made);
    }

    Value HasPart(bool jexl, const Value& key, const Value& owner) {
        if (IsRecord(owner)) {
            Value name = AsText(jexl, key);
            return Of(PlaceOfField(owner, TextOf(name)) >= 0);
        }
        return IsList(owner) ? Of(IsWholeWithin(key, 0.0, CountOf(owner) - 1.0)) : Fail();
    }

    Value WhetherList([[maybe_unused]] bool jexl, const Value& value) {
        return Of(IsList(value));
    }

    Value KeysOf([[maybe_unused]] bool jexl, const Value& owner) {
        if (!IsRecord(owner)) {
            return Fail();
        }
        Value made = NewList();
        for (int field = 0; field < CountOf(owner) / 2; field++) {
            AddItem(made, ItemOf(owner, 2 * field));
        }
        return Limited(made);
    }

    Value SizeOf([[maybe_unused]] bool jexl, const Value& value) {
        return SizeOrLess(value) < 0 ? Fail() : OfCount(SizeOrLess(value));
    }

    Value WhetherEmpty([[maybe_unused]] bool jexl, const Value& value) {
        return Of(SizeOrLess(value) == 0);
    }

    Value Spliced(bool jexl, const Value& owner, const Value& place, const Value& count, const Value& added) {
        if (!IsList(owner)) {
            return Fail();
        }
        int first = FromEitherEnd(Number(jexl, place), CountOf(owner));
        int end = first + Clamped(Number(jexl, count), CountOf(owner) - first);
        Value made = NewList();
        AddItems(made, owner, 0, first);
        AddItems(made, added, 0, CountOf(added));
        AddItems(made, owner, end, CountOf(owner));
        return Limited(made);
    }

    Value Concatenated(bool jexl, const Value& owner, const Value& more) {
        if (!IsList(owner)) {
            return IsText(owner) ? KeptShort(Joined(jexl, owner, AsText(jexl, more))) : Misused(jexl, owner);
        }
        Value made = NewList();
        AddItems(made, owner, 0, CountOf(owner));
        if (IsList(more)) {
            AddItems(made, more, 0, CountOf(more));
        } else {
            AddItem(made, more);
        }
        return Limited(made);
    }

    Value Sliced(bool jexl, const Value& owner, const Value& from, const Value& until) {
        if (!IsList(owner) && !IsText(owner)) {
            return Misused(jexl, owner);
        }
        int first = FromEitherEnd(Number(jexl, from), SizeOrLess(owner));
        int end = FromEitherEnd(NumberOrEndless(jexl, until), SizeOrLess(owner));
        if (IsText(owner)) {
            return UnitsOf(owner, first, end);
        }
        Value made = NewList();
        AddItems(made, owner, first, end);
        return Limited(made);
    }

    Value FirstPlace(bool jexl, const Value& owner, const Value& wanted) {
        return IsList(owner) || IsText(owner) ? OfCount(PlaceOf(jexl, owner, wanted, false)) : Misused(jexl, owner);
    }

    Value LastPlace(bool jexl, const Value& owner, const Value& wanted) {
        return IsList(owner) || IsText(owner) ? OfCount(PlaceOf(jexl, owner, wanted, true)) : Misused(jexl, owner);
    }

    Value WhetherIncludes(bool jexl, const Value& owner, const Value& wanted) {
        return IsList(owner) || IsText(owner) ? Of(PlaceOf(jexl, owner, wanted, false) >= 0) : Misused(jexl, owner);
    }

    Value DistanceBetween([[maybe_unused]] bool jexl, const Value& from, const Value& until) {
        if (!IsPosition(from) || !IsPosition(until)) {
            return Fail();
        }
        double east = NumberOf(FieldOf(from, "x")) - NumberOf(FieldOf(until, "x"));
        double north = NumberOf(FieldOf(from, "y")) - NumberOf(FieldOf(until, "y"));
        double rise = NumberOf(FieldOf(from, "z")) - NumberOf(FieldOf(until, "z"));
        return Of(MathSqrt(east * east + north * north + rise * rise));
    }

    Value TextBetween(bool jexl, const Value& owner, const Value& from, const Value& until) {
        if (!IsText(owner)) {
            return Misused(jexl, owner);
        }
        int one = Clamped(Number(jexl, from), SizeOrLess(owner));
        int other = Clamped(NumberOrEndless(jexl, until), SizeOrLess(owner));
        return one < other ? UnitsOf(owner, one, other) : UnitsOf(owner, other, one);
    }

    Value TextFrom(bool jexl, const Value& owner, const Value& from, const Value& count) {
        if (!IsText(owner)) {
            return Misused(jexl, owner);
        }
        int first = FromEitherEnd(Number(jexl, from), SizeOrLess(owner));
        return UnitsOf(owner, first, first + Clamped(NumberOrEndless(jexl, count), SizeOrLess(owner)));
    }

    Value CharacterAt(bool jexl, const Value& owner, const Value& key) {
        if (!IsText(owner)) {
            return Misused(jexl, owner);
        }
        double wanted = Number(jexl, key);
        int place = Clamped(wanted, SizeOrLess(owner));
        return UnitsOf(owner, place, wanted <= -1.0 ? place : place + 1);
    }

    Value WhetherStarts(bool jexl, const Value& owner, const Value& wanted) {
        return IsText(owner) ? Of(PlaceInText(owner, AsText(jexl, wanted), false) == 0) : Misused(jexl, owner);
    }

    Value WhetherEnds(bool jexl, const Value& owner, const Value& wanted) {
        if (!IsText(owner)) {
            return Misused(jexl, owner);
        }
        Value ending = AsText(jexl, wanted);
        int place = PlaceInText(owner, ending, true);
        return Of(place >= 0 && place + SizeOrLess(ending) == SizeOrLess(owner));
    }

    Value SplitText(bool jexl, const Value& owner, const Value& separator) {
        if (!IsText(owner)) {
            return Misused(jexl, owner);
        }
        Value made = NewList();
        Value between = AsText(jexl, separator);
        if (IsNull(separator)) {
            AddItem(made, owner);
        } else if (IsNamed(between, "")) {
            AddCharacters(made, TextOf(owner));
        } else {
            AddPieces(made, TextOf(owner), TextOf(between));
        }
        return Limited(made);
    }

    Value TrimmedText(bool jexl, const Value& owner) {
        return IsText(owner) ? KeptText(Trimmed(TextOf(owner))) : Misused(jexl, owner);
    }

    Value InUpperCase(bool jexl, const Value& owner) {
        return IsText(owner) ? WithLettersMoved(TextOf(owner), 'a', 'A') : Misused(jexl, owner);
    }

    Value InLowerCase(bool jexl, const Value& owner) {
        return IsText(owner) ? WithLettersMoved(TextOf(owner), 'A', 'a') : Misused(jexl, owner);
    }

    Value LeadingWhole(bool jexl, const Value& value) {
        Value written = AsText(jexl, value);
        std::string_view text = Trimmed(TextOf(written));
        return Of(NumberIn(PartOf(text, 0, AfterDigits(text, AfterSign(text, 0)))));
    }

    Value LeadingNumber(bool jexl, const Value& value) {
        Value written = AsText(jexl, value);
        std::string_view text = Trimmed(TextOf(written));
        int end = AfterSign(text, 0);
        if (FindText(text, "Infinity", end) == end) {
            return Of(InfinityIn(PartOf(text, 0, end + LengthOf("Infinity"))));
        }
        end = AfterDigits(text, end);
        if (end < LengthOf(text) && UnitAt(text, end) == '.') {
            end = AfterDigits(text, end + 1);
        }
        if (end < LengthOf(text) && (UnitAt(text, end) | 32) == 'e') {
            int exponent = AfterSign(text, end + 1);
            end = AfterDigits(text, exponent) > exponent ? AfterDigits(text, exponent) : end;
        }
        return Of(NumberIn(PartOf(text, 0, end)));
    }

    Value TypeName([[maybe_unused]] bool jexl, const Value& value) {
        if (KindOf(value) >= KindObject) {
            return Of("object");
        }
        if (IsNull(value) || IsText(value)) {
            return IsNull(value) ? Of("undefined") : Of("string");
        }
        return IsBoolean(value) ? Of("boolean") : Of("number");
    }

    /** It is a text even after a failure. */
    Value AsText(bool jexl, const Value& value) {
        if (IsText(value)) {
            return value;
        }
        return IsList(value) ? JoinedItems(jexl, value, Null) : Joined(jexl, WithExponent(jexl, value), Of(""));
    }

    Value JoinedItems(bool jexl, const Value& owner, const Value& separator) {
        if (!IsList(owner)) {
            return Misused(jexl, owner);
        }
        Value between = IsNull(separator) ? Of(",") : AsText(jexl, separator);
        Value text = Of("");
        for (int place = 0; place < CountOf(owner) && !hasFailed; place++) {
            if (place > 0) {
                text = FollowedBy(text, between);
            }
            if (!IsNull(ItemOf(owner, place))) {
                text = FollowedBy(text, AsText(jexl, ItemOf(owner, place)));
            }
        }
        return text;
    }

    Value AsJson(bool jexl, const Value& value) {
        if (IsText(value)) {
            return QuotedText(TextOf(value));
        }
        if (IsObject(value)) {
            return Of("{}");
        }
        if (!IsCompound(value)) {
            return IsEndless(NumberOf(value)) || !IsNumber(NumberOf(value)) ? Of("null") : AsText(false, value);
        }
        Value text = IsList(value) ? Of("[") : Of("{");
        for (int place = 0; place < CountOf(value) && !hasFailed; place++) {
            if (place > 0) {
                text = FollowedBy(text, IsRecord(value) && place % 2 == 1 ? Of(":") : Of(","));
            }
            text = FollowedBy(text, AsJson(jexl, ItemOf(value, place)));
        }
        return FollowedBy(text, IsList(value) ? Of("]") : Of("}"));
    }

    static Value Of(bool value) { return value; }
    static Value Of(double value) { return value; }
    static Value Of(const char* text) { return Value::literal(text); }
    static int KindOf(const Value& value) { return static_cast<int>(value.kind()); }
    SHEAF_INLINE static double NumberOf(const Value& value) { return value.as<bool>() ? 1 : value.as<double>(); }
    SHEAF_INLINE static std::string_view TextOf(const Value& value) { return value.as<const char*>(); }
    static int LengthOf(std::string_view text) { return static_cast<int>(text.size()); }
    static double Rounded(double number) { return std::round(number); }
    static bool IsSameText(std::string_view left, std::string_view right) { return left == right; }
    static Value KeptText(std::string_view text) { return text; }
    static Value NewList() { return Value::empty(Kind::List); }
    static Value NewRecord() { return Value::empty(Kind::Record); }
    static void AddItem(const Value& made, const Value& item) { made.add(item); }
    SHEAF_INLINE static int CountOf(const Value& whole) { return whole.partCount(); }
    static const Value& ItemOf(const Value& whole, int place) { return whole.part(place); }
    static const Value& Lent(const Value& value) { return value; }
    static double MathFloor(double number) { return std::floor(number); }
    static double MathSqrt(double number) { return std::sqrt(number); }
    static double MathSin(double number) { return std::sin(number); }
    static double MathCos(double number) { return std::cos(number); }
    static double MathTan(double number) { return std::tan(number); }
    static double MathAsin(double number) { return std::asin(number); }
    static double MathAcos(double number) { return std::acos(number); }
    static double MathAtan(double number) { return std::atan(number); }
    static double MathExp(double number) { return std::exp(number); }
    static double MathLog(double number) { return std::log(number); }
    static double MathDecimalLog(double number) { return std::log10(number); }
    static double MathAngle(double rise, double run) { return std::atan2(rise, run); }

    static int UnitAt(std::string_view text, int index) {
        return static_cast<unsigned char>(text[static_cast<std::size_t>(index)]);
    }

    static std::string_view PartOf(std::string_view text, int first, int end) {
        return text.substr(static_cast<std::size_t>(first), static_cast<std::size_t>(end - first));
    }

    static std::string Spelled(bool jexl, const Value& value) {
        switch (value.kind()) {
            case Kind::Null: return jexl ? "" : "null";
            case Kind::Boolean: return value.as<bool>() ? "true" : "false";
            case Kind::Number: return Digits(value.as<double>());
            case Kind::Text: return std::string(TextOf(value));
            default: return "[object Object]";
        }
    }

private:
    friend class ParameterFile;

    bool hasFailed{};

    SHEAF_APART double NumberInOther(bool jexl, const Value& value) {
        double read = NoNumber;
        if (IsText(value) || IsList(value)) {
            Value written = Plain(jexl, value);
            std::string_view text = Trimmed(TextOf(written));
            read = NumberIn(text);
            if (!jexl && !IsNumber(read)) {
                read = LengthOf(text) == 0 ? 0.0 : InfinityIn(text);
            }
        }
        hasFailed = hasFailed || (jexl && !IsNumber(read));
        return read;
    }

    SHEAF_APART Value AddOthers(bool jexl, const Value& left, const Value& right) {
        if (IsCompound(left)) {
            return AddOthers(jexl, AsText(jexl, left), right);
        }
        if (IsCompound(right)) {
            return AddOthers(jexl, left, AsText(jexl, right));
        }
        bool joins = IsText(left) || IsText(right);
        if (jexl && IsText(left) != IsText(right)) {
            joins = !IsNumber(NumberIn(Trimmed(TextOf(IsText(left) ? left : right))));
        }
        if (!joins) {
            double first = Number(jexl, left);
            return Of(first + Number(jexl, right));
        }
        return KeptShort(Joined(jexl, WithExponent(jexl, left), WithExponent(jexl, right)));
    }

    SHEAF_APART double OrderOfOthers(bool jexl, const Value& left, const Value& right) {
        if (IsCompound(left) || IsCompound(right)) {
            return OrderOfOthers(jexl, Plain(jexl, left), Plain(jexl, right));
        }
        if (IsText(left) && IsText(right)) {
            return TextOrder(TextOf(left), TextOf(right));
        }
        if (KindOf(left) == KindNull || KindOf(right) == KindNull) {
            return jexl && KindOf(left) == KindOf(right) ? 0.0 : NoNumber;
        }
        double first = Number(jexl, left);
        return NumberOrder(first, Number(jexl, right));
    }

    static double NumberOrder(double first, double second) {
        if (first < second) {
            return -1.0;
        }
        if (first > second) {
            return 1.0;
        }
        return first <= second ? 0.0 : NoNumber;
    }

    /** Beside a boolean, a number or a text, a list or a record counts as its text. */
    SHEAF_APART bool AreEqualWithCompound(bool jexl, const Value& left, const Value& right) {
        int other = IsCompound(left) ? KindOf(right) : KindOf(left);
        if (other == KindNull || other >= KindObject) {
            return AreIdentical(jexl, left, right);
        }
        return AreEqual(jexl, Plain(jexl, left), Plain(jexl, right));
    }

    static bool IsNumber(double amount) {
        return amount <= 0 || amount > 0;
    }

    static bool IsZero(double amount) {
        return amount <= 0 && amount >= 0;
    }

    static bool IsLetter(int unit) {
        return (unit | 32) >= 'a' && (unit | 32) <= 'z';
    }

    static bool IsSpace(int unit) {
        return unit == ' ' || unit == '\t' || unit == '\n' || unit == '\f' || unit == '\r';
    }

    static std::string_view Trimmed(std::string_view text) {
        int first = 0;
        int end = LengthOf(text);
        while (first < end && IsSpace(UnitAt(text, first))) {
            first += 1;
        }
        while (first < end && IsSpace(UnitAt(text, end - 1))) {
            end -= 1;
        }
        return PartOf(text, first, end);
    }

    /** The milliseconds in a unit of time. */
    static double ScaleOf(std::string_view unit) {
        if (LengthOf(unit) == 0 || IsWord(unit, "ms")) {
            return 1.0;
        }
        if (IsWord(unit, "s")) {
            return 1000.0;
        }
        if (IsWord(unit, "m") || IsWord(unit, "min")) {
            return 60000.0;
        }
        return IsWord(unit, "h") ? 3600000.0 : NoNumber;
    }

    /** Whether the letters are those of the word, in either case. */
    static bool IsWord(std::string_view letters, std::string_view word) {
        if (LengthOf(letters) != LengthOf(word)) {
            return false;
        }
        for (int index = 0; index < LengthOf(word); index++) {
            if ((UnitAt(letters, index) | 32) != UnitAt(word, index)) {
                return false;
            }
        }
        return true;
    }

    static bool IsEndless(double amount) {
        return MathAbs(amount) >= Endless;
    }

    /** A place from 0 to the length. What is no number counts as 0. */
    static int Clamped(double place, int length) {
        if (place >= length) {
            return length;
        }
        return place > 0 ? static_cast<int>(place) : 0;
    }

    /** The same, where a negative place is counted from the end. */
    static int FromEitherEnd(double place, int length) {
        double whole = MathTrunc(place);
        return Clamped(whole < 0 ? whole + length : whole, length);
    }

    /** For an end that may be left out. */
    double NumberOrEndless(bool jexl, const Value& value) {
        return IsNull(value) ? Endless : Number(jexl, value);
    }

    static bool IsPosition(const Value& value) {
        bool hasHeight = IsNumeric(FieldOf(value, "z")) || IsNull(FieldOf(value, "z"));
        return hasHeight && IsNumeric(FieldOf(value, "x")) && IsNumeric(FieldOf(value, "y"));
    }

    /** A method was called on a value that has none. JEXL reads through null. */
    Value Misused(bool jexl, const Value& owner) {
        return jexl && IsNull(owner) ? Null : Fail();
    }

    /** Less than 0 for a value that has none. */
    static int SizeOrLess(const Value& value) {
        if (IsCompound(value)) {
            return IsList(value) ? CountOf(value) : CountOf(value) / 2;
        }
        if (IsText(value)) {
            return UnitLengthOf(TextOf(value));
        }
        return IsNull(value) ? 0 : -1;
    }

    /** With all that lies inside. It stops past the limit, and takes too deep a nesting for too many. */
    static int ValuesIn(const Value& value, int depth) {
        if (!IsCompound(value)) {
            return 0;
        }
        int count = depth == MaxNesting ? MaxValues + 1 : SizeOrLess(value);
        for (int place = 0; place < CountOf(value) && count <= MaxValues; place++) {
            count += ValuesIn(ItemOf(value, place), depth + 1);
        }
        return count;
    }

    static void AddItems(const Value& made, const Value& source, int first, int end) {
        for (int place = first; place < end; place++) {
            AddItem(made, ItemOf(source, place));
        }
    }

    /** That of its value, or less than 0. */
    static int PlaceOfField(const Value& owner, std::string_view name) {
        for (int field = 0; IsRecord(owner) && field < CountOf(owner) / 2; field++) {
            if (IsNamed(ItemOf(owner, 2 * field), name)) {
                return 2 * field + 1;
            }
        }
        return -1;
    }

    Value WithField(const Value& owner, const Value& name, const Value& value) {
        int place = PlaceOfField(owner, TextOf(name));
        Value made = NewRecord();
        if (place < 0) {
            AddItems(made, owner, 0, CountOf(owner));
            AddItem(made, name);
            AddItem(made, value);
        } else {
            AddItems(made, owner, 0, place);
            AddItem(made, value);
            AddItems(made, owner, place + 1, CountOf(owner));
        }
        return Limited(made);
    }

    int PlaceOf(bool jexl, const Value& owner, const Value& wanted, bool isLast) {
        if (IsText(owner)) {
            return PlaceInText(owner, AsText(jexl, wanted), isLast);
        }
        int found = -1;
        for (int place = 0; place < CountOf(owner) && (isLast || found < 0); place++) {
            if (AreIdentical(jexl, ItemOf(owner, place), wanted)) {
                found = place;
            }
        }
        return found;
    }

    /** For two lists or two records. A record's fields may come in any order. */
    SHEAF_APART static bool HoldTheSame(const Value& left, const Value& right) {
        bool areSame = CountOf(left) == CountOf(right);
        for (int part = 0; areSame && part < SizeOrLess(left); part++) {
            int own = IsList(left) ? part : 2 * part + 1;
            int other = IsList(left) ? part : PlaceOfField(right, TextOf(ItemOf(left, 2 * part)));
            areSame = other >= 0 && AreIdentical(true, ItemOf(left, own), ItemOf(right, other));
        }
        return areSame;
    }

    static double InfinityIn(std::string_view text) {
        if (!IsSameText(PartOf(text, AfterSign(text, 0), LengthOf(text)), "Infinity")) {
            return NoNumber;
        }
        return UnitAt(text, 0) == '-' ? -Endless : Endless;
    }

    static int AfterSign(std::string_view text, int place) {
        bool isSign = place < LengthOf(text) && (UnitAt(text, place) == '+' || UnitAt(text, place) == '-');
        return isSign ? place + 1 : place;
    }

    static int AfterDigits(std::string_view text, int first) {
        int end = first;
        while (end < LengthOf(text) && UnitAt(text, end) >= '0' && UnitAt(text, end) <= '9') {
            end += 1;
        }
        return end;
    }

    /** By UTF-16 units, whatever the language stores. No character is cut in two. */
    Value UnitsOf(const Value& owner, int first, int end) {
        std::string_view text = TextOf(owner);
        return KeptText(PartOf(text, OffsetOf(text, first), OffsetOf(text, end < first ? first : end)));
    }

    /** In UTF-16 units, or less than 0. */
    static int PlaceInText(const Value& owner, const Value& wanted, bool isLast) {
        std::string_view text = TextOf(owner);
        if (IsNamed(wanted, "")) {
            return isLast ? UnitLengthOf(text) : 0;
        }
        int offset = isLast ? FindLastText(text, TextOf(wanted)) : FindText(text, TextOf(wanted), 0);
        return offset < 0 ? offset : UnitLengthOf(PartOf(text, 0, offset));
    }

    void AddCharacters(const Value& made, std::string_view text) {
        int first = 0;
        while (first < LengthOf(text) && CountOf(made) <= MaxValues) {
            int end = first + OffsetOf(PartOf(text, first, LengthOf(text)), 1);
            AddItem(made, KeptText(PartOf(text, first, end)));
            first = end;
        }
    }

    void AddPieces(const Value& made, std::string_view text, std::string_view between) {
        int first = 0;
        int end = FindText(text, between, 0);
        while (end >= 0 && CountOf(made) <= MaxValues) {
            AddItem(made, KeptText(PartOf(text, first, end)));
            first = end + LengthOf(between);
            end = FindText(text, between, first);
        }
        AddItem(made, KeptText(PartOf(text, first, LengthOf(text))));
    }

    /** A list or a record as its text, which is empty if it would be too long. Any other value stays as it is. */
    Value Plain(bool jexl, const Value& value) {
        if (!IsCompound(value)) {
            return value;
        }
        bool hadFailed = TakeFailure();
        Value text = AsText(jexl, value);
        bool isTooLong = TakeFailure();
        hasFailed = hadFailed;
        return isTooLong ? Of("") : text;
    }

    Value KeptShort(const Value& text) {
        if (ByteLengthOf(TextOf(text)) <= MaxTextBytes) {
            return text;
        }
        hasFailed = true;
        return Of("");
    }

    Value FollowedBy(const Value& text, const Value& more) {
        return KeptShort(Joined(false, text, more));
    }

    /** ECMAScript writes a very large or a very small number so. Any other value stays as it is. */
    Value WithExponent(bool jexl, const Value& value) {
        double size = IsNumeric(value) ? MathAbs(NumberOf(value)) : 1.0;
        if (jexl || IsEndless(size) || !(size >= 1e21 || (size > 0 && size < 1e-6))) {
            return value;
        }
        Value written = Joined(false, Of(size), Of(""));
        std::string_view digits = TextOf(written);
        int first = 0;
        int end = LengthOf(digits);
        while (UnitAt(digits, first) < '1') {
            first += 1;
        }
        while (UnitAt(digits, end - 1) == '0') {
            end -= 1;
        }
        Value text = FollowedBy(NumberOf(value) < 0 ? Of("-") : Of(""), KeptText(PartOf(digits, first, first + 1)));
        if (end > first + 1) {
            text = FollowedBy(FollowedBy(text, Of(".")), KeptText(PartOf(digits, first + 1, end)));
        }
        text = FollowedBy(text, size < 1 ? Of("e-") : Of("e+"));
        return FollowedBy(text, OfCount(size < 1 ? first - 1 : LengthOf(digits) - 1));
    }

    Value QuotedText(std::string_view text) {
        Value quoted = Of("\"");
        int first = 0;
        for (int place = 0; place < LengthOf(text) && !hasFailed; place++) {
            if (UnitAt(text, place) < ' ' || FindText("\"\\", PartOf(text, place, place + 1), 0) >= 0) {
                quoted = FollowedBy(quoted, KeptText(PartOf(text, first, place)));
                quoted = FollowedBy(quoted, EscapeOf(PartOf(text, place, place + 1)));
                first = place + 1;
            }
        }
        return FollowedBy(FollowedBy(quoted, KeptText(PartOf(text, first, LengthOf(text)))), Of("\""));
    }

    Value EscapeOf(std::string_view character) {
        int known = FindText("\"\\\010\014\012\015\011", character, 0);
        if (known >= 0) {
            return FollowedBy(Of("\\"), KeptText(PartOf("\"\\bfnrt", known, known + 1)));
        }
        int low = UnitAt(character, 0) % 16;
        Value head = FollowedBy(Of("\\"), UnitAt(character, 0) < 16 ? Of("u000") : Of("u001"));
        return FollowedBy(head, KeptText(PartOf("0123456789abcdef", low, low + 1)));
    }

    static double Modulo(double left, double right) { return std::fmod(left, right); }
    static bool IsSameObject(const Value& left, const Value& right) { return left.isSameObject(right); }
    static int ByteLengthOf(std::string_view text) { return LengthOf(text); }

    static double Power(double number, double exponent) { return std::pow(number, exponent); }
    static int Found(std::size_t offset) { return offset == std::string_view::npos ? -1 : static_cast<int>(offset); }
    static int FindLastText(std::string_view text, std::string_view wanted) { return Found(text.rfind(wanted)); }

    static int FindText(std::string_view text, std::string_view wanted, int first) {
        return Found(text.find(wanted, static_cast<std::size_t>(first)));
    }

    /** How many UTF-16 units the character has that begins with this byte. */
    static int UnitsFor(int byte) { return (byte & 0xc0) == 0x80 ? 0 : (byte & 0xf8) == 0xf0 ? 2 : 1; }

    static int UnitLengthOf(std::string_view text) {
        int units = 0;
        for (int index = 0; index < LengthOf(text); index++) {
            units += UnitsFor(UnitAt(text, index));
        }
        return units;
    }

    /** Of the first character that has at least so many UTF-16 units before it. */
    static int OffsetOf(std::string_view text, int units) {
        int offset = 0;
        while (offset < LengthOf(text) && (units > 0 || UnitsFor(UnitAt(text, offset)) == 0)) {
            units -= UnitsFor(UnitAt(text, offset++));
        }
        return offset;
    }

    /** The 26 letters from one on become those from another. */
    static Value WithLettersMoved(std::string_view text, int from, int to) {
        std::string moved(text);
        const auto move = [=](char unit) { return static_cast<char>(unit >= from && unit < from + 26 ? unit - from + to : unit); };
        std::transform(moved.begin(), moved.end(), moved.begin(), move);
        return moved;
    }

    static Value Joined(bool jexl, const Value& left, const Value& right) {
        return Spelled(jexl, left) + Spelled(jexl, right);
    }

    /** `strtod` is given no decimal point, which it would read by the locale. libc++ before 20 has no `from_chars` for it. */
    static double NumberIn(std::string_view text) {
        const auto take = [&text](std::string_view allowed, std::size_t most) {
            const std::string_view taken = text.substr(0, (std::min)(text.find_first_not_of(allowed), most));
            text.remove_prefix(taken.size());
            return taken;
        };
        const auto takeDigits = [&take] { return take("0123456789", std::string_view::npos); };
        const std::string_view sign = take("+-", 1);
        const std::string_view whole = takeDigits();
        const std::string_view fraction = take(".", 1).empty() ? std::string_view() : takeDigits();
        double exponent = 0;
        if (!take("eE", 1).empty()) {
            const bool is_negative = take("+-", 1) == "-";
            const std::string digits(takeDigits());
            exponent = digits.empty() ? NoNumber : std::strtod(digits.c_str(), nullptr) * (is_negative ? -1 : 1);
        }
        if (!text.empty() || whole.size() + fraction.size() == 0 || std::isnan(exponent)) {
            return NoNumber;
        }
        const auto scale = static_cast<long>(std::clamp(exponent, -1e6, 1e6)) - static_cast<long>(fraction.size());
        std::string plain(sign);
        plain.append(whole).append(fraction).append("e").append(std::to_string(scale));
        return std::strtod(plain.c_str(), nullptr);
    }

    /** By UTF-16 units, in which U+E000 to U+FFFF come after all the rest. */
    static double TextOrder(std::string_view left, std::string_view right) {
        const auto [a, b] = std::mismatch(left.begin(), left.end(), right.begin(), right.end());
        const auto rank = [](auto at, auto end) {
            const int byte = at == end ? -1 : static_cast<unsigned char>(*at);
            return byte == 0xee || byte == 0xef ? byte + 0x100 : byte;
        };
        return rank(a, left.end()) - rank(b, right.end());
    }
};

}  // namespace sheaf
